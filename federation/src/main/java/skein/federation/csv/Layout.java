package skein.federation.csv;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// How the rows of one file are written.
///
/// @param firstRow the offset after the title and the header
/// @param fields for each column, the position of its field in a row
/// @param fieldCount not counting the empty field after a trailing delimiter
/// @param trailingDelimiter whether each row ends with a delimiter
/// @param likelierDelimiter one that fits the file better than the one that the user gave
record Layout(
    Syntax syntax,
    long firstRow,
    List<Integer> fields,
    int fieldCount,
    boolean trailingDelimiter,
    @Nullable Character likelierDelimiter) {}
