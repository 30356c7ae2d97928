/// The contracts between the parts of a running query, and the workers that drive them.
///
/// A worker is a virtual thread, so the JVM's fixed pool of carriers does the computing, and a
/// worker that waits for the network or a full queue holds no core.
@NullMarked
package skein.engine.pipeline;

import org.jspecify.annotations.NullMarked;
