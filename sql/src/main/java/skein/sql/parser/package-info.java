/// From text to [skein.sql.syntax] records. [skein.sql.parser.SqlText] is the entry point: the
/// `Tokenizer` splits the text, the parser that ANTLR generates from `Sql.g4` checks its form, and
/// the builders turn the parse tree into records.
@NullMarked
package skein.sql.parser;

import org.jspecify.annotations.NullMarked;
