/// Starts a coordinator: in a cluster ([skein.coordinator.Coordinator]), or with a segment and a
/// MetaStore in the same process ([skein.coordinator.EmbeddedWarehouse]).
///
/// A protocol's package, such as `flight`, is a door: it logs clients in through `session`, and
/// hands their SQL to `statement`.
@NullMarked
package skein.coordinator;

import org.jspecify.annotations.NullMarked;
