package skein.federation.csv;

import org.jspecify.annotations.Nullable;

/// Cuts one instance's share of the rows into contiguous stretches, one for each reader.
///
/// A stretch holds the rows that start between two offsets, which every instance computes alike
/// from the file's size. Whether a line break ends a row or is quoted cannot be told from the bytes
/// around it, so the quotes before it are followed from the first row on: once for all stretches,
/// and many times faster than parsing.
final class Stretches {
  private final CsvFile file;
  private final Syntax syntax;
  private final long firstRow;
  private final int total;
  private final int first;
  private final int end;

  private int next;

  /// Where a row is known to start.
  private long known;

  /// @param start where the first row starts
  /// @param end rows that start here or later belong to the next stretch
  record Stretch(long start, long end) {}

  /// @param minBytes a smaller stretch is not worth a reader
  Stretches(
      CsvFile file, Layout layout, int instance, int instanceCount, int workers, long minBytes) {
    this.file = file;
    this.syntax = layout.syntax();
    this.firstRow = layout.firstRow();
    this.known = firstRow;
    long bytes = file.isSeekable() ? Math.max(0, file.size() - firstRow) : 0;
    // Instances may have different numbers of workers, so their shares do not depend on that.
    int shares = Math.clamp(bytes / minBytes, 1, instanceCount);
    int perShare = Math.clamp(bytes / shares / minBytes, 1, workers);
    this.total = shares * perShare;
    this.first = Math.min(instance, shares) * perShare;
    this.end = Math.min(instance + 1, shares) * perShare;
    this.next = first;
  }

  int count() {
    return end - first;
  }

  /// The next stretch in the file's order, or null. One thread calls at a time.
  @Nullable Stretch take() {
    if (next == end) {
      return null;
    }
    long cut = cut(next++);
    if (known < cut) {
      known = firstRowFrom(cut);
    }
    return new Stretch(known, next == total ? Long.MAX_VALUE : cut(next));
  }

  private long cut(int stretch) {
    return firstRow + Math.multiplyExact(file.size() - firstRow, stretch) / total;
  }

  private long firstRowFrom(long cut) {
    var buffer = new byte[CsvFile.READ_BYTES + Words.PADDING];
    boolean inQuotes = false;
    long offset = known;
    int at = 0;
    try (CsvFile.Input in = file.read(known)) {
      for (int length;
          (length = in.read(buffer, 0, CsvFile.READ_BYTES)) > 0;
          offset += length, at -= length) {
        // From here on, a line end counts.
        int near = Math.clamp(cut - 1 - offset, 0, length);
        while (at < length) {
          int stop = at < near ? near : length;
          byte other = inQuotes ? syntax.escape() : at < near ? syntax.quote() : syntax.lineEnd();
          at = Words.indexOf(buffer, at, stop, syntax.quote(), other);
          if (at == stop) {
            continue;
          }
          if (buffer[at++] == syntax.quote()) {
            inQuotes = !inQuotes; // A doubled quote closes and opens again.
          } else if (inQuotes) {
            at++; // An escape: the byte after it closes nothing.
          } else {
            return offset + at;
          }
        }
      }
    }
    return offset;
  }
}
