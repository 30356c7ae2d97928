package skein.federation.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static skein.federation.csv.Syntax.CR;
import static skein.federation.csv.Syntax.LF;

import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;
import skein.engine.memory.MemoryAccount;

/// Splits text into records and their fields, some at a time. Fields are ranges of one buffer, with
/// their quotes taken out, and are numbered across the records of one [#read].
final class RecordReader implements AutoCloseable {
  static final int MAX_RECORD_BYTES = 64 << 20;
  static final int MAX_RECORD_FIELDS = 16_384;

  /// A read ends here, so that what it found is still in the processor's cache when it is parsed.
  private static final int FIELDS_PER_READ = 32_768;

  /// In place of a position: the buffer ends before the record does.
  private static final int INCOMPLETE = -1;

  private static final long LINE_FEEDS = Words.repeat(LF);
  private static final long CARRIAGE_RETURNS = Words.repeat(CR);

  private final CsvFile.Input input;
  private final Syntax syntax;
  private final long endOffset;
  private final MemoryAccount.Reservation memory;

  private final int[] starts = new int[FIELDS_PER_READ + MAX_RECORD_FIELDS];
  private final int[] ends = new int[starts.length];
  private final boolean[] quoted = new boolean[starts.length];
  private final int[] firstFields = new int[Settings.MAX_BATCH_ROWS + 1];
  private final int[] recordStarts = new int[Settings.MAX_BATCH_ROWS];

  /// Holds a line feed at [#limit], which ends every search.
  private byte[] buffer = new byte[0];

  private long bufferOffset;
  private int position;
  private int limit;
  private boolean exhausted;
  private int recordCount;
  private int fieldCount;
  private boolean recordHasQuotes;

  /// Reads the records that start from `startOffset`, where one must, up to `endOffset`.
  RecordReader(
      CsvFile file, Syntax syntax, long startOffset, long endOffset, MemoryAccount account) {
    this.syntax = syntax;
    this.bufferOffset = startOffset;
    this.endOffset = endOffset;
    this.memory = account.reservation();
    this.input = file.read(startOffset);
  }

  /// Replaces the records of the last call, and returns their number: 0 at the end.
  ///
  /// @throws SqlError if the record at [#nextOffset] is malformed at its [#failedField]; the
  ///   records before it have all been returned
  int read(int maxRecords) {
    recordCount = 0;
    fieldCount = 0;
    while (recordCount < maxRecords && fieldCount < FIELDS_PER_READ && nextOffset() < endOffset) {
      int next;
      try {
        next = position == limit ? INCOMPLETE : split();
      } catch (SqlError e) {
        if (recordCount == 0) {
          throw e;
        }
        break;
      }
      if (next != INCOMPLETE) {
        finishRecord(next);
      } else if (recordCount > 0 || !fill()) {
        break;
      }
    }
    return recordCount;
  }

  /// Finds the fields of the record at [#position], and returns where the next one starts.
  private int split() {
    byte[] data = buffer;
    byte delimiter = syntax.delimiter();
    long delimiters = Words.repeat(delimiter);
    long quotes = Words.repeat(syntax.quote());
    int maxFields = fieldCount + MAX_RECORD_FIELDS;
    int fieldStart = position;
    boolean fieldHasQuotes = false;
    recordHasQuotes = false;
    for (int offset = position, following; ; offset = following) {
      following = offset + Long.BYTES;
      long word = Words.word(data, offset);
      long marks =
          Words.matches(word, delimiters)
              | Words.matches(word, quotes)
              | Words.matches(word, LINE_FEEDS)
              | Words.matches(word, CARRIAGE_RETURNS);
      for (; marks != 0; marks &= marks - 1) {
        int mark = offset + Words.first(marks);
        if (data[mark] == syntax.quote()) {
          following = skipQuoted(mark, !fieldHasQuotes && !isBlank(fieldStart, mark));
          if (following == INCOMPLETE) {
            return INCOMPLETE;
          }
          fieldHasQuotes = true;
          recordHasQuotes = true;
          break;
        }
        if (fieldCount == maxFields) {
          throw SqlError.of(
              SqlState.PROGRAM_LIMIT_EXCEEDED, "a row has more than %d fields", MAX_RECORD_FIELDS);
        }
        starts[fieldCount] = fieldStart;
        ends[fieldCount] = mark;
        quoted[fieldCount] = fieldHasQuotes;
        if (data[mark] != delimiter) {
          int next = skipLineEnd(mark);
          fieldCount++;
          return next;
        }
        fieldCount++;
        fieldStart = mark + 1;
        fieldHasQuotes = false;
      }
    }
  }

  /// Returns the position after the quote that closes the one at `open`.
  private int skipQuoted(int open, boolean insideField) {
    for (int from = open + 1; ; ) {
      int mark = Words.indexOf(buffer, from, limit, syntax.quote(), syntax.escape());
      if (mark + 1 >= limit) {
        return INCOMPLETE;
      }
      if (isEscape(mark)) {
        from = mark + 2;
      } else if (buffer[mark] != syntax.quote()) {
        from = mark + 1;
      } else if (insideField && Words.indexOf(buffer, open, mark, LF, CR) < mark) {
        // Two stray quotes, as in 12" pipe, would silently make one row of all rows between them.
        throw malformed("a quote in the middle of a field is not closed on its line")
            .hint("%s", Hints.STRAY_QUOTE);
      } else {
        return mark + 1;
      }
    }
  }

  private boolean isEscape(int at) {
    return buffer[at] == syntax.escape()
        && (buffer[at + 1] == syntax.quote() || buffer[at + 1] == syntax.escape());
  }

  private int skipLineEnd(int mark) {
    int at = mark;
    while (syntax.lineEnd() == LF && buffer[at] == CR) {
      at++;
    }
    if (at == limit) {
      return INCOMPLETE;
    }
    if (buffer[at] != syntax.lineEnd()) {
      throw malformed(
              "unquoted " + (buffer[mark] == CR ? "carriage return" : "newline") + " found in data")
          .hint("Quote a field that holds a line break, and end all lines alike.");
    }
    return at + 1;
  }

  private void finishRecord(int next) {
    if (recordHasQuotes || syntax.trim()) {
      for (int field = firstFields[recordCount]; field < fieldCount; field++) {
        if (syntax.trim()) {
          trim(field);
        }
        if (quoted[field]) {
          unquote(field);
        }
      }
    }
    recordStarts[recordCount] = position;
    firstFields[++recordCount] = fieldCount;
    position = next;
  }

  private void trim(int field) {
    while (starts[field] < ends[field] && isBlank(starts[field], starts[field] + 1)) {
      starts[field]++;
    }
    while (starts[field] < ends[field] && isBlank(ends[field] - 1, ends[field])) {
      ends[field]--;
    }
  }

  private void unquote(int field) {
    int start = starts[field];
    int end = ends[field];
    if (buffer[start] == syntax.quote()
        && Words.indexOf(buffer, start + 1, end, syntax.quote(), syntax.escape()) == end - 1) {
      starts[field]++;
      ends[field]--;
      return;
    }
    int kept = start;
    boolean inQuotes = false;
    for (int at = start; at < end; at++) {
      if (inQuotes && at + 1 < end && isEscape(at)) {
        buffer[kept++] = buffer[++at];
      } else if (buffer[at] == syntax.quote()) {
        inQuotes = !inQuotes;
      } else {
        buffer[kept++] = buffer[at];
      }
    }
    ends[field] = kept;
  }

  /// Keeps the incomplete record and reads more after it. Returns false at the end of the text.
  private boolean fill() {
    int kept = limit - position;
    if (exhausted) {
      if (kept > 0) {
        throw malformed("unterminated CSV quoted field").hint("%s", Hints.STRAY_QUOTE);
      }
      return false;
    }
    if (kept >= MAX_RECORD_BYTES) {
      throw SqlError.of(
              SqlState.PROGRAM_LIMIT_EXCEEDED, "a row is longer than %d MB", MAX_RECORD_BYTES >> 20)
          .hint("Look for a quote that is not closed.");
    }
    // Doubling keeps the work on a long record linear, although it is split again after each fill.
    int capacity = Math.clamp(2L * kept, CsvFile.READ_BYTES, MAX_RECORD_BYTES);
    byte[] previous = buffer;
    if (buffer.length < capacity + Words.PADDING) {
      memory.resize(capacity);
      buffer = new byte[capacity + Words.PADDING];
    }
    System.arraycopy(previous, position, buffer, 0, kept);
    bufferOffset += position;
    position = 0;
    fieldCount = 0;
    limit = kept + input.read(buffer, kept, capacity - kept);
    exhausted = limit < capacity;
    if (exhausted && limit > 0 && buffer[limit - 1] != syntax.lineEnd()) {
      buffer[limit++] = syntax.lineEnd();
    }
    buffer[limit] = LF;
    return true;
  }

  /// Whether a failure of [#read] is the text's fault, and not the disk's or a cancellation.
  static boolean isMalformed(SqlError error) {
    return error.state() == SqlState.BAD_COPY_FILE_FORMAT
        || error.state() == SqlState.PROGRAM_LIMIT_EXCEEDED;
  }

  private static SqlError malformed(String reason) {
    return SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "%s", reason);
  }

  private boolean isBlank(int from, int to) {
    int at = from;
    while (at < to && (buffer[at] == ' ' || buffer[at] == '\t')) {
      at++;
    }
    return at == to;
  }

  /// Where the first record starts that has not been returned.
  long nextOffset() {
    return bufferOffset + position;
  }

  /// Counted from 0 within the malformed record.
  int failedField() {
    return fieldCount;
  }

  /// Whether the text has no more records.
  boolean isAtEndOfFile() {
    return exhausted && position == limit;
  }

  long offset(int record) {
    return bufferOffset + recordStarts[record];
  }

  int firstField(int record) {
    return firstFields[record];
  }

  int fieldCount(int record) {
    return firstFields[record + 1] - firstFields[record];
  }

  /// Whether the record has only delimiters and blanks.
  boolean isEmpty(int record) {
    int field = firstFields[record];
    while (field < firstFields[record + 1] && isBlank(field)) {
      field++;
    }
    return field == firstFields[record + 1];
  }

  /// Whether the field has only blanks, and no quotes.
  boolean isBlank(int field) {
    return !quoted[field] && isBlank(starts[field], ends[field]);
  }

  byte[] data() {
    return buffer;
  }

  int start(int field) {
    return starts[field];
  }

  int end(int field) {
    return ends[field];
  }

  boolean isQuoted(int field) {
    return quoted[field];
  }

  String text(int field) {
    return new String(buffer, starts[field], ends[field] - starts[field], UTF_8);
  }

  @Override
  public void close() {
    memory.close();
    input.close();
  }
}
