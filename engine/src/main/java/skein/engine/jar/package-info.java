/// Loads users' jars, and adapts their static methods to the types in which kernels compute.
@NullMarked
package skein.engine.jar;

import org.jspecify.annotations.NullMarked;
