/// From SQL text to a distributed plan. [skein.sql.SqlCompiler] is the entry point: it has `parser`
/// make `syntax`, `bind` turn that into Calcite's algebra and `define` into catalog records, and
/// the optimizer plan the algebra.
@NullMarked
package skein.sql;

import org.jspecify.annotations.NullMarked;
