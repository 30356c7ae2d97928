package skein.federation.csv;

import com.google.common.collect.Iterables;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import skein.core.error.SqlError;
import skein.engine.memory.MemoryAccount;

/// The first records of a file, as they read under one syntax.
record Sample(Syntax syntax, List<Line> lines) {
  private static final int MAX_RECORDS = 64;
  private static final int MAX_BYTES = 64 << 10;
  private static final Pattern NOT_OF_A_NAME = Pattern.compile("[\\s\\p{Z}_\\uFEFF]+");

  /// One record, from `start` up to `end`.
  ///
  /// @param endsBlank whether the last field has only blanks, and no quotes
  record Line(long start, long end, List<String> fields, boolean endsBlank) {
    boolean isBlank() {
      return fields.size() == 1 && endsBlank;
    }

    boolean hasTrailingDelimiter(int fieldCount) {
      return fields.size() == fieldCount + 1 && endsBlank;
    }

    long filledCount() {
      return fields.stream().filter(field -> !field.isBlank()).count();
    }

    List<String> names() {
      return fields.stream().map(Sample::name).toList();
    }
  }

  /// Ends before a malformed record, which is reported when the rows are read.
  static Sample read(CsvFile file, Syntax syntax, long start, MemoryAccount memory) {
    var lines = new ArrayList<Line>();
    try (var records = new RecordReader(file, syntax, start, start + MAX_BYTES, memory)) {
      while (lines.size() < MAX_RECORDS && records.read(1) == 1) {
        int count = records.fieldCount(0);
        List<String> fields = IntStream.range(0, count).mapToObj(records::text).toList();
        lines.add(
            new Line(records.offset(0), records.nextOffset(), fields, records.isBlank(count - 1)));
      }
    } catch (SqlError e) {
      if (!RecordReader.isMalformed(e)) {
        throw e;
      }
    }
    return new Sample(syntax, lines);
  }

  /// A column's name, less what differs between a table and a header: case, blanks and underscores.
  static String name(String text) {
    String composed = Normalizer.normalize(text, Normalizer.Form.NFC);
    return NOT_OF_A_NAME.matcher(composed).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /// The position of the first line that holds all of `names`, or -1.
  int findNames(List<String> names) {
    return Iterables.indexOf(lines, line -> new HashSet<>(line.names()).containsAll(names));
  }

  /// The number of lines that have `fieldCount` fields.
  long fitting(int fieldCount) {
    return lines.stream()
        .filter(line -> line.fields().size() == fieldCount || line.hasTrailingDelimiter(fieldCount))
        .count();
  }
}
