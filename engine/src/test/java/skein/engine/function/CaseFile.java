package skein.engine.function;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.text.ValueText;

/// A file of calls and their results:
///
/// ```
/// zone America/New_York
///
/// lpad(text, integer)
///   ab | 4 => '  ab'
///   NULL | 4 => NULL
/// cast(text, numeric(4,2))
///   100 => error 22003
///   NaN ~> error 0A000
/// ```
///
/// Values are in their text form, quoted if they are empty or have blanks at an end. `assign` is
/// the cast that stores a value in a column. What follows `=>` is written by [CaseRecorder] from
/// PostgreSQL's answer; `~>` marks a result that differs on purpose.
record CaseFile(Path path, List<String> lines) {
  static final Path DIRECTORY =
      Path.of(System.getProperty("cases", "src/test/resources/functions"));

  private static final Pattern HEADER = Pattern.compile("([^(]+)\\((.*)\\)");
  private static final Pattern TYPE = Pattern.compile("(\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?");
  private static final Pattern CASE = Pattern.compile("  (.*?) ?([=~])> ?(.*)");

  record Case(
      int line,
      String name,
      List<SqlType> types,
      String zone,
      List<@Nullable String> arguments,
      String expected,
      boolean isRecorded) {
    boolean isCast() {
      return name.equals("cast") || name.equals("assign");
    }

    /// The signature that the types name; `any` is matched last.
    Overload overload() {
      return FunctionCatalog.overloads(name).stream()
          .filter(overload -> overload.accepts(types.size()))
          .filter(
              overload ->
                  IntStream.range(0, types.size())
                      .allMatch(
                          index ->
                              overload.parameter(index) == null
                                  || overload.parameter(index) == types.get(index).kind()))
          .min(Comparator.comparing(overload -> overload.parameters().contains(null)))
          .orElseThrow(() -> new IllegalArgumentException("no overload " + name + types));
    }

    /// The arguments, parsed.
    List<@Nullable Datum> values() {
      return IntStream.range(0, arguments.size())
          .mapToObj(
              index ->
                  arguments.get(index) == null
                      ? null
                      : ValueText.parse(types.get(index), arguments.get(index), ZoneId.of(zone)))
          .toList();
    }

    SqlType resultType() {
      return isCast() ? types.get(1) : overload().bind(types, values()).resultType();
    }
  }

  static List<CaseFile> all() throws IOException {
    var files = new ArrayList<CaseFile>();
    try (Stream<Path> paths = Files.list(DIRECTORY)) {
      for (Path path : paths.sorted().toList()) {
        files.add(new CaseFile(path, Files.readAllLines(path)));
      }
    }
    return files;
  }

  List<Case> cases() {
    var cases = new ArrayList<Case>();
    String zone = "UTC";
    String name = "";
    List<SqlType> types = List.of();
    for (int line = 0; line < lines.size(); line++) {
      String text = lines.get(line);
      Matcher call = CASE.matcher(text);
      Matcher header = HEADER.matcher(text);
      if (call.matches()) {
        List<String> arguments =
            types.isEmpty()
                ? List.of()
                : Stream.of(call.group(1).split(" \\| ")).map(CaseFile::unquote).toList();
        cases.add(
            new Case(line, name, types, zone, arguments, call.group(3), call.group(2).equals("=")));
      } else if (text.startsWith("zone ")) {
        zone = text.substring("zone ".length());
      } else if (!text.startsWith("# ") && header.matches()) {
        name = header.group(1);
        types = TYPE.matcher(header.group(2)).results().map(CaseFile::type).toList();
      } else {
        checkArgument(text.isEmpty() || text.startsWith("# "), "%s: cannot read %s", path, text);
      }
    }
    return cases;
  }

  private static SqlType type(MatchResult type) {
    TypeKind kind = TypeKind.valueOf(type.group(1).toUpperCase(Locale.ROOT));
    if (type.group(2) == null) {
      return SqlType.of(kind);
    }
    return new SqlType(
        kind,
        Integer.parseInt(type.group(2)),
        type.group(3) == null ? 0 : Integer.parseInt(type.group(3)));
  }

  private static @Nullable String unquote(String text) {
    if (text.equals("NULL")) {
      return null;
    }
    return (text.startsWith("'") ? text.substring(1, text.length() - 1) : text).replace('¶', '\n');
  }

  /// A result as it is written in a file, with `¶` for a line break.
  static String quote(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    String line = text.replace('\n', '¶');
    return (line.isEmpty()
            || !line.equals(line.strip())
            || line.startsWith("'")
            || line.equals("NULL"))
        ? "'" + line + "'"
        : line;
  }

  @Override
  public String toString() {
    return path.getFileName().toString();
  }
}
