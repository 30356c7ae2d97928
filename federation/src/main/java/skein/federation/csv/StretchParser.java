package skein.federation.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.CsvOptions;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;
import skein.federation.csv.Stretches.Stretch;

/// Makes batches of the rows of one stretch. It throws [BadRow] for the first that is wrong.
final class StretchParser implements AutoCloseable {
  /// Spreadsheets leave runs of empty rows below a table; a single one is taken as a row of NULLs.
  private static final int SUSPECT_EMPTY_ROWS = 2;

  private final Layout layout;
  private final List<FieldParser> parsers;
  private final @Nullable Boolean skipEmptyRows;
  private final RecordReader records;
  private final long end;

  /// The records of the current batch that are rows.
  private final int[] rows;

  private int rowCount;
  private @Nullable BadRow badRow;
  private long emptyRun;
  private long emptyRunOffset;
  private volatile long checkedUpTo;

  /// A row that cannot be loaded. Its line is not known yet, because counting lines takes a pass.
  static final class BadRow extends RuntimeException {
    final SqlError error;
    final long offset;
    final @Nullable String column;

    BadRow(SqlError error, long offset, @Nullable String column) {
      super(error);
      this.error = error;
      this.offset = offset;
      this.column = column;
    }
  }

  StretchParser(
      CsvFile file,
      Layout layout,
      List<FieldParser> parsers,
      CsvOptions options,
      Stretch stretch,
      QueryContext context) {
    this.layout = layout;
    this.parsers = parsers;
    this.skipEmptyRows = options.skipEmptyRows();
    this.rows = new int[context.settings().batchRows()];
    this.end = stretch.end();
    this.checkedUpTo = stretch.start();
    this.records = new RecordReader(file, layout.syntax(), stretch.start(), end, context.memory());
  }

  /// Null at the end.
  @Nullable Batch next() {
    for (int recordCount; (recordCount = readRecords()) > 0; ) {
      selectRows(recordCount);
      var columns = new ArrayList<Vector>(parsers.size());
      for (int column = 0; column < parsers.size(); column++) {
        columns.add(parse(parsers.get(column), layout.fields().get(column)));
      }
      if (badRow != null) {
        throw badRow;
      }
      checkedUpTo = records.nextOffset();
      if (rowCount > 0) {
        return new Batch(rowCount, columns);
      }
    }
    if (skipEmptyRows == null && emptyRun >= SUSPECT_EMPTY_ROWS && records.isAtEndOfFile()) {
      SqlError error =
          SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "the file ends with %d empty rows", emptyRun);
      throw new BadRow(error.hint("%s", Hints.EMPTY_ROWS), emptyRunOffset, null);
    }
    return null;
  }

  /// The rows that are not yet known to be good. Any thread may ask.
  Stretch unchecked() {
    return new Stretch(checkedUpTo, end);
  }

  private int readRecords() {
    try {
      return records.read(rows.length);
    } catch (SqlError e) {
      if (!RecordReader.isMalformed(e)) {
        throw e;
      }
      throw new BadRow(e, records.nextOffset(), columnOf(records.failedField()));
    }
  }

  private void selectRows(int recordCount) {
    rowCount = 0;
    for (int record = 0; record < recordCount && badRow == null; record++) {
      if (records.isEmpty(record)) {
        boolean isBlankLine = records.fieldCount(record) == 1 && layout.fieldCount() > 1;
        if (isBlankLine || Objects.equals(skipEmptyRows, true)) {
          continue;
        }
        emptyRunOffset = emptyRun++ == 0 ? records.offset(record) : emptyRunOffset;
      } else {
        emptyRun = 0;
      }
      checkShape(record);
    }
  }

  private void checkShape(int record) {
    int expected = layout.fieldCount();
    int found = records.fieldCount(record);
    boolean endsBlank = records.isBlank(records.firstField(record) + found - 1);
    if (layout.trailingDelimiter() ? found == expected + 1 && endsBlank : found == expected) {
      rows[rowCount++] = record;
      return;
    }
    String column = columnOf(found);
    String reason;
    if (found < expected) {
      reason = column == null ? "missing data" : "missing data for column \"" + column + "\"";
    } else if (found == expected) {
      reason = "the row does not end with a delimiter, as the first rows do";
    } else {
      reason = "extra data after last expected column";
    }
    SqlError error =
        SqlError.of(
            SqlState.BAD_COPY_FILE_FORMAT,
            "%s: the row has %d fields, not %d",
            reason,
            found,
            expected + (layout.trailingDelimiter() ? 1 : 0));
    reject(error, record, found < expected ? column : null, shapeHint(record, found > expected));
  }

  private String shapeHint(int record, boolean tooLong) {
    if (layout.likelierDelimiter() != null) {
      return "The file seems to need " + Hints.delimiter(layout.likelierDelimiter()) + ".";
    }
    if (records.offset(record) != layout.firstRow()) {
      return tooLong
          ? "Put a field that holds the delimiter in quotes."
          : "Remove lines that are not rows, and put a field that holds a line break in quotes.";
    }
    return "Check DELIMITER. "
        + (tooLong
            ? "HEADER by_name leaves out the fields that are not columns. "
            : "If the file has only some columns, list them after the table's name. ")
        + Hints.FIRST_ROW;
  }

  private Vector parse(FieldParser parser, int field) {
    var out = new VectorBuilder(parser.column().type(), rowCount);
    int row = 0;
    try {
      for (; row < rowCount; row++) {
        parser.append(records, records.firstField(rows[row]) + field, out);
      }
    } catch (SqlError e) {
      // The other columns are still parsed, up to this row: one may hold an earlier fault.
      rowCount = row;
      int record = rows[row];
      String text = records.text(records.firstField(record) + field);
      boolean isFirstRow = records.offset(record) == layout.firstRow();
      String hint = Hints.forValue(e.state(), parser.column().type().kind(), text, isFirstRow);
      reject(e, record, parser.column().name(), hint);
    }
    return out.build();
  }

  private void reject(SqlError error, int record, @Nullable String column, @Nullable String hint) {
    String best =
        records.isEmpty(record) ? "Add SKIP_EMPTY_ROWS true to leave out empty rows." : hint;
    if (best != null && error.report().hint() == null) {
      error.hint("%s", best);
    }
    badRow = new BadRow(error, records.offset(record), column);
  }

  private @Nullable String columnOf(int field) {
    int column = layout.fields().indexOf(field);
    return column < 0 ? null : parsers.get(column).column().name();
  }

  @Override
  public void close() {
    records.close();
  }
}
