package skein.federation.csv;

import static java.util.Objects.requireNonNull;
import static skein.federation.csv.Syntax.CR;
import static skein.federation.csv.Syntax.LF;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.CsvOptions;
import skein.core.plan.CsvOptions.Header;
import skein.engine.memory.MemoryAccount;
import skein.federation.csv.Sample.Line;

/// Works out a file's [Layout] from the options, the columns and the first lines. Every instance of
/// a COPY does this for itself, and comes to the same result.
final class LayoutDetector {
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

  /// The line by which a file tells Excel its delimiter.
  private static final Pattern DELIMITER_LINE =
      Pattern.compile("\"?sep=([\\t -~])\"?(\\r*\\n|\\r)");

  private static final Pattern FIRST_BREAK_IS_CR = Pattern.compile("[^\\r\\n]*+\\r++(?!\\n)");

  private final CsvFile file;
  private final CsvOptions options;
  private final List<Column> columns;
  private final List<String> names;
  private final MemoryAccount memory;
  private final byte lineEnd;

  private LayoutDetector(
      CsvFile file, CsvOptions options, List<Column> columns, MemoryAccount memory) {
    this.file = file;
    this.options = options;
    this.columns = columns;
    this.names = columns.stream().map(column -> Sample.name(column.name())).toList();
    this.memory = memory;
    this.lineEnd = detectLineEnd();
  }

  static Layout detect(
      CsvFile file, CsvOptions options, List<Column> columns, MemoryAccount memory) {
    return new LayoutDetector(file, options, columns, memory).detect();
  }

  private Layout detect() {
    long start = options.skip() == null ? 0 : file.skipLines(options.skip(), lineEnd);
    Character delimiter = options.delimiter();
    Matcher declared = DELIMITER_LINE.matcher(head(file, start, 16));
    if (columns.size() > 1 && declared.lookingAt()) {
      start += declared.end();
      delimiter = Objects.requireNonNullElse(delimiter, declared.group(1).charAt(0));
    }
    char usual = Objects.equals(options.decimalSeparator(), ',') ? ';' : ',';
    Sample sample = sample(Objects.requireNonNullElse(delimiter, usual), lineEnd, start);
    List<Sample> better = betterThan(sample, start);
    if (delimiter == null && !better.isEmpty()) {
      if (better.size() > 1) {
        throw locate(
            SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "more than one delimiter fits the file")
                .hint(
                    "Add %s.",
                    better.stream()
                        .map(fit -> Hints.delimiter(delimiterOf(fit)))
                        .collect(Collectors.joining(" or "))),
            start);
      }
      sample = better.getFirst();
      better = List.of();
    }
    var header = new HeaderCheck(options, columns, names, sample, this::locate);
    Line line = header.find();
    long firstRow = line == null ? start : line.end();
    boolean byName = line != null && options.header() == Header.BY_NAME;
    int fieldCount = byName ? requireNonNull(line).fields().size() : columns.size();
    return new Layout(
        sample.syntax(),
        firstRow,
        byName
            ? header.fieldsByName(requireNonNull(line))
            : IntStream.range(0, fieldCount).boxed().toList(),
        fieldCount,
        hasTrailingDelimiter(sample, firstRow, fieldCount),
        better.isEmpty() ? null : delimiterOf(better.getFirst()));
  }

  /// The samples under the other delimiters that fit best, if they fit better than `current`.
  private List<Sample> betterThan(Sample current, long start) {
    if (columns.size() == 1 || current.findNames(names) >= 0) {
      return List.of();
    }
    long bestFit = fit(current);
    var best = new ArrayList<Sample>();
    for (char delimiter : DELIMITERS) {
      if (delimiter == options.quote() || delimiter == delimiterOf(current)) {
        continue;
      }
      Sample sample = sample(delimiter, lineEnd, start);
      long fit = fit(sample);
      if (fit > bestFit) {
        best.clear();
        best.add(sample);
        bestFit = fit;
      } else if (fit == bestFit && !best.isEmpty()) {
        best.add(sample);
      }
    }
    return best;
  }

  private long fit(Sample sample) {
    return sample.findNames(names) >= 0 ? Long.MAX_VALUE : sample.fitting(columns.size());
  }

  private static boolean hasTrailingDelimiter(Sample sample, long firstRow, int fieldCount) {
    List<Line> rows =
        sample.lines().stream()
            .filter(line -> line.start() >= firstRow && !line.isBlank())
            .toList();
    return 2 * rows.stream().filter(row -> row.hasTrailingDelimiter(fieldCount)).count()
        > rows.size();
  }

  private Sample sample(char delimiter, byte lineEnd, long start) {
    boolean trim = Objects.requireNonNullElse(options.trim(), false);
    var syntax =
        new Syntax(
            (byte) delimiter, (byte) options.quote(), (byte) options.escape(), lineEnd, trim);
    return Sample.read(file, syntax, start, memory);
  }

  private static char delimiterOf(Sample sample) {
    return (char) sample.syntax().delimiter();
  }

  private SqlError locate(SqlError error, long offset) {
    return file.locate(error, offset, lineEnd, null);
  }

  private byte detectLineEnd() {
    if (Objects.requireNonNullElse(options.skip(), 0) > 0) {
      return FIRST_BREAK_IS_CR.matcher(head(file, 0, CsvFile.READ_BYTES)).lookingAt() ? CR : LF;
    }
    // A quoted line break may be of the other kind, so see under which the first record is whole.
    char delimiter = Objects.requireNonNullElse(options.delimiter(), ',');
    return sample(delimiter, LF, 0).lines().isEmpty() && !sample(delimiter, CR, 0).lines().isEmpty()
        ? CR
        : LF;
  }

  /// One character for each byte.
  private static String head(CsvFile file, long offset, int maxBytes) {
    var bytes = new byte[maxBytes];
    try (CsvFile.Input in = file.read(offset)) {
      return new String(bytes, 0, in.read(bytes, 0, maxBytes), StandardCharsets.ISO_8859_1);
    }
  }
}
