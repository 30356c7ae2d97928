/// Carries a [skein.segment.client.SegmentClient]'s calls between processes, over one connection
/// for each pair. A request is a Flight action with a JSON body. A motion is a `DoGet` by its
/// receiver, or a `DoPut` if the sender is a coordinator; gRPC's flow control, which is kept for
/// each stream, bounds it. Every call carries the cluster's secret.
@NullMarked
package skein.segment.flight;

import org.jspecify.annotations.NullMarked;
