package skein.app.tpch;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// TPC-H's statements. In a query's resource, `${name:value}` marks a substitution parameter and
/// its value in the specification's validation run.
public final class TpchSql {
  public static final int QUERY_COUNT = 22;

  private static final int FIRST_YEAR = 1992;
  private static final int LAST_YEAR = 1998;
  private static final Pattern PARAMETER = Pattern.compile("\\$\\{(\\w+):([^}]*)}");

  private TpchSql() {}

  /// A query with the parameters of the validation run.
  public static String query(int number) {
    return PARAMETER.matcher(template(number)).replaceAll("$2");
  }

  /// A query with the given value for each of its parameters.
  public static String query(int number, Map<String, ?> parameters) {
    return PARAMETER
        .matcher(template(number))
        .replaceAll(
            match -> {
              Object value = requireNonNull(parameters.get(match.group(1)), match.group(1));
              return Matcher.quoteReplacement(value.toString());
            });
  }

  public static List<String> createTables() {
    return Splitter.on(';').trimResults().omitEmptyStrings().splitToList(resource("schema.sql"));
  }

  /// The same tables, but `lineitem` has a partition for each year of shipping.
  public static List<String> createPartitionedTables() {
    var statements = new ArrayList<String>();
    for (String create : createTables()) {
      boolean partitioned = create.startsWith("CREATE TABLE lineitem");
      statements.add(partitioned ? create + " PARTITION BY RANGE (l_shipdate)" : create);
    }
    for (int year = FIRST_YEAR; year <= LAST_YEAR; year++) {
      statements.add(
          "CREATE TABLE %s PARTITION OF lineitem FOR VALUES FROM ('%s') TO ('%s')"
              .formatted(partition(year), LocalDate.of(year, 1, 1), LocalDate.of(year + 1, 1, 1)));
    }
    return statements;
  }

  /// Moves the oldest partitions of `lineitem`, up to and with that of `lastYear`.
  public static List<String> moveOldPartitions(int lastYear, String tablespace) {
    return IntStream.rangeClosed(FIRST_YEAR, lastYear)
        .mapToObj(year -> "ALTER TABLE " + partition(year) + " SET TABLESPACE " + tablespace)
        .toList();
  }

  public static String copy(TpchData data, String table) {
    return copy(table, data.file(table));
  }

  public static String copy(String table, Path file) {
    return "COPY %s FROM %s (FORMAT csv, DELIMITER '|', HEADER false)"
        .formatted(table, literal(file.toString()));
  }

  /// Makes a tablespace whose objects are files in a directory.
  public static String createTablespace(String name, Path directory) {
    return "CREATE TABLESPACE "
        + name
        + " LOCATION "
        + literal("file://" + directory.toAbsolutePath());
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static String partition(int year) {
    return "lineitem_" + year;
  }

  private static String template(int number) {
    return resource(String.format(Locale.ROOT, "q%02d.sql", number)).strip();
  }

  private static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(TpchSql.class, name), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
