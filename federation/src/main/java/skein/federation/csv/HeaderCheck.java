package skein.federation.csv;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.CsvOptions;
import skein.core.plan.CsvOptions.Header;
import skein.federation.csv.Sample.Line;

/// Finds the header among the first lines, and stops the load if it shows that the rows would be
/// misread.
///
/// @param names the columns' names, as [Sample#name] gives them
/// @param locator says at which offset an error is
record HeaderCheck(
    CsvOptions options,
    List<Column> columns,
    List<String> names,
    Sample sample,
    BiFunction<SqlError, Long, SqlError> locator) {

  /// Null if the file has no header, or no well-formed line.
  @Nullable Line find() {
    if (options.header() == Header.FALSE || sample.lines().isEmpty()) {
      return null;
    }
    // In a single column, a value may well equal the column's name.
    int named = columns.size() > 1 ? sample.findNames(names) : -1;
    if (options.header() == null) {
      if (named >= 0) {
        throw error(sample.lines().get(named), "this line holds the names of the columns")
            .hint("Add HEADER true if it is a header, or HEADER false if it is a row.");
      }
      return null;
    }
    Line header = options.skip() == null ? belowTitle(named) : sample.lines().getFirst();
    switch (options.header()) {
      case TRUE -> checkOrder(header);
      case MATCH -> checkMatch(header);
      case FALSE, BY_NAME -> {}
    }
    checkBlanks(header);
    return header;
  }

  /// Lines above the names are a title if none of them is filled like a row.
  private Line belowTitle(int named) {
    List<Line> lines = sample.lines();
    if (named >= 0) {
      if (lines.subList(0, named).stream().anyMatch(line -> line.filledCount() >= columns.size())) {
        throw error(lines.get(named), "the names of the columns are here, not on the first line")
            .hint(
                "Add SKIP with the number of lines above the header, or SKIP 0 if this line is a row.");
      }
      return lines.get(named);
    }
    // With a column of another type, a header that is read as a row fails by itself.
    Line first = lines.getFirst();
    if (columns.size() > 1
        && first.filledCount() <= 1
        && columns.stream().allMatch(column -> column.type().kind().isText())) {
      throw error(first, "the first line looks like a title, not like a header")
          .hint(
              "Add SKIP with the number of lines above the header, or SKIP 0 if this is the header.");
    }
    return first;
  }

  private void checkOrder(Line header) {
    List<String> found = header.names();
    if (found.size() < names.size() && new HashSet<>(names).containsAll(found)) {
      throw error(
              header,
              "the header names only " + found.size() + " of the " + names.size() + " columns")
          .hint("List the columns that the file has after the table's name.");
    }
    for (int column = 0; column < names.size(); column++) {
      int field = found.indexOf(names.get(column));
      if (field >= 0 && (column >= found.size() || !found.get(column).equals(names.get(column)))) {
        throw error(
                header,
                "the header has \"%s\" as field %d, but it is column %d"
                    .formatted(columns.get(column).name(), field + 1, column + 1))
            .hint(
                "Write HEADER by_name, or list the file's columns after the table's name; to load by position, write HEADER false, SKIP 1.");
      }
    }
  }

  private void checkMatch(Line header) {
    List<String> found = header.names();
    if (found.size() != names.size() && !header.hasTrailingDelimiter(names.size())) {
      throw error(
          header,
          "wrong number of fields in header line: got "
              + found.size()
              + ", expected "
              + names.size());
    }
    for (int column = 0; column < names.size(); column++) {
      if (!found.get(column).equals(names.get(column))) {
        throw error(
            header,
            "column name mismatch in header line field %d: expected \"%s\""
                .formatted(column + 1, columns.get(column).name()));
      }
    }
  }

  private void checkBlanks(Line header) {
    if (options.trim() == null
        && header.fields().size() > 1
        && header.fields().stream().skip(1).allMatch(field -> field.startsWith(" "))
        && columns.stream().anyMatch(column -> column.type().kind().isText())) {
      throw error(header, "the header has a blank after each delimiter")
          .hint("Add TRIM true to drop the blanks around fields, or TRIM false to keep them.");
    }
  }

  /// For each column, the position of the field that has its name.
  List<Integer> fieldsByName(Line header) {
    List<String> looseNames = header.names();
    var fields = new ArrayList<Integer>();
    for (Column column : columns) {
      boolean exact = header.fields().contains(column.name());
      List<String> found = exact ? header.fields() : looseNames;
      String name = exact ? column.name() : Sample.name(column.name());
      int field = found.indexOf(name);
      if (field < 0) {
        throw error(header, "the header has no field \"" + column.name() + "\"")
            .hint("List the columns that the file has after the table's name.");
      }
      if (field != found.lastIndexOf(name) || fields.contains(field)) {
        throw error(header, "the header does not tell which field is \"" + column.name() + "\"");
      }
      fields.add(field);
    }
    return fields;
  }

  private SqlError error(Line line, String reason) {
    return locator.apply(SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "%s", reason), line.start());
  }
}
