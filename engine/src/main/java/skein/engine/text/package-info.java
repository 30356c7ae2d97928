/// Text as UTF-8 bytes: the text form of every type, searching, and pattern matching.
///
/// [skein.engine.text.ValueText] and [skein.engine.text.ColumnParser] are the entry points for
/// parsing and formatting. The parsers read the usual forms straight from a byte range, and
/// allocate only for the rarer ones.
@NullMarked
package skein.engine.text;

import org.jspecify.annotations.NullMarked;
