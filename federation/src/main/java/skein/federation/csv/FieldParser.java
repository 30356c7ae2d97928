package skein.federation.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.CsvOptions;
import skein.core.type.TypeKind;
import skein.engine.text.ColumnParser;
import skein.engine.vector.VectorBuilder;

/// Makes the values of one column from its fields. Any number of threads may share it.
final class FieldParser {
  private final Column column;
  private final ColumnParser parser;
  private final byte[] nullText;
  private final boolean unquotedCanBeNull;
  private final boolean quotedCanBeNull;
  private final @Nullable DateSpelling dates;
  private final @Nullable NumberSpelling numbers;

  FieldParser(Column column, CsvOptions options, ZoneId zone) {
    TypeKind kind = column.type().kind();
    Character decimalSeparator = options.decimalSeparator();
    this.column = column;
    this.parser = ColumnParser.of(column.type(), zone);
    this.nullText = options.nullText().getBytes(UTF_8);
    this.unquotedCanBeNull = !options.forceNotNull().contains(column.name());
    // Programs that quote every field write NULL as "", which only some types have as a value.
    this.quotedCanBeNull =
        options.forceNull().contains(column.name())
            || (nullText.length == 0 && !kind.hasEmptyValue() && unquotedCanBeNull);
    this.dates = DateSpelling.appliesTo(kind) ? new DateSpelling(options.dateOrder()) : null;
    this.numbers =
        decimalSeparator != null && NumberSpelling.appliesTo(kind)
            ? new NumberSpelling(decimalSeparator)
            : null;
  }

  Column column() {
    return column;
  }

  void append(RecordReader records, int field, VectorBuilder out) {
    byte[] data = records.data();
    int start = records.start(field);
    int end = records.end(field);
    if (end - start == nullText.length
        && (records.isQuoted(field) ? quotedCanBeNull : unquotedCanBeNull)
        && Arrays.equals(data, start, end, nullText, 0, nullText.length)) {
      appendNull(out);
      return;
    }
    String respelled =
        dates != null
            ? dates.respell(data, start, end)
            : numbers != null ? numbers.respell(data, start, end) : null;
    if (respelled == null) {
      parser.append(data, start, end, out);
    } else {
      byte[] text = respelled.getBytes(UTF_8);
      parser.append(text, 0, text.length, out);
    }
  }

  private void appendNull(VectorBuilder out) {
    if (column.notNull()) {
      throw SqlError.of(
          SqlState.NOT_NULL_VIOLATION,
          "null value in column \"%s\" violates not-null constraint",
          column.name());
    }
    out.appendNull();
  }
}
