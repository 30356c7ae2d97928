/// Turns expressions into loops. One hidden class is generated for each stage (select, project,
/// accumulate) and each shape of expressions; it calls the functions' static methods, and the JIT
/// inlines them.
///
/// Constants are parameters, so queries that differ only in them share compiled code. A loop tests
/// for NULL only in columns that have shown one, and computes numerics in 64 bits until a value
/// needs more.
@NullMarked
package skein.engine.kernel;

import org.jspecify.annotations.NullMarked;
