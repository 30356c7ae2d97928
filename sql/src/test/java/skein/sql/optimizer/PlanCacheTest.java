package skein.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.TableStatistics;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.core.value.Interval;
import skein.sql.ParsedStatement;
import skein.sql.PlanCache;
import skein.sql.SqlCompiler;
import skein.sql.command.Environment;
import skein.sql.command.Parameter;
import skein.sql.varying.Varying;

/// A cached plan must be the very plan, or error, that compiling afresh gives.
class PlanCacheTest {
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "1",
          "2",
          "7",
          "12",
          "40000",
          "2147483647",
          "2147483648",
          "9223372036854775808",
          "2.0",
          "2.5",
          "0.125",
          "99.99",
          "1e3",
          "1e60",
          "0x10");
  private static final List<String> TEXTS =
      List.of(
          "''",
          "'a'",
          "'abc  '",
          "'abcdef'",
          "'a%'",
          "'%'",
          "'5'",
          "'2.50'",
          "'t'",
          "'it''s'",
          "E'\\n'",
          "$$x$$");
  private static final List<String> DAYS =
      List.of(
          "'2025-12-31'",
          "'2026-01-01'",
          "'2026-02-01'",
          "'2026-02-10 12:00'",
          "'2026-02-30'",
          "'infinity'");
  private static final Map<String, List<String>> POOLS =
      Map.of("N", NUMBERS, "T", TEXTS, "D", DAYS);
  private static final Pattern HOLE = Pattern.compile("#(.)");

  private final PlanCache cache = new PlanCache();
  private final SimulatedCluster cluster = new SimulatedCluster(3);
  private final Random random = new Random(1);

  PlanCacheTest() {
    cluster.define(
        """
        CREATE TABLE t (k int NOT NULL, n numeric(4,1), s varchar(4), c char(3), f float8, b bool)
          DISTRIBUTED BY (k);
        CREATE TABLE pairs (a bigint, b text, at timestamptz DEFAULT now()) DISTRIBUTED BY (a, b);
        CREATE TABLE log (day date, k int) DISTRIBUTED BY (k) PARTITION BY RANGE (day);
        CREATE TABLE log_1 PARTITION OF log FOR VALUES FROM ('2026-01-01') TO ('2026-02-01');
        CREATE TABLE log_2 PARTITION OF log FOR VALUES FROM ('2026-02-01') TO ('2026-03-01');
        CREATE TABLE log_rest PARTITION OF log DEFAULT;
        CREATE TABLE hashed (k int PRIMARY KEY, s text) PARTITION BY HASH (k);
        CREATE TABLE hashed_0 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE hashed_1 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        CREATE INDEX ON hashed (s);
        CREATE TABLE checked (id serial PRIMARY KEY, n int NOT NULL CHECK (n > 1));
        CREATE VIEW recent AS SELECT * FROM log WHERE day >= current_date - 1 AND k <> 3""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        // Typing
        "SELECT #N, -#N, #T",
        "SELECT k + #N, n * #N, f / #N FROM t",
        "SELECT round(n, #N), #T::numeric, #T::bool FROM t",
        "SELECT CASE WHEN b THEN #N ELSE n END, coalesce(s, #T) FROM t",
        "SELECT k FROM t WHERE n = #T",
        "SELECT s::varchar(#N) FROM t",
        // Folding
        "SELECT #N / #N, nullif(#N, #N), #T || #T",
        "SELECT k FROM t WHERE #N < #N",
        "SELECT k FROM t WHERE #N = 1 OR b",
        "SELECT CASE WHEN #N > 1 THEN 1 / 0 ELSE k END FROM t",
        "SELECT k FROM t WHERE n < #N",
        "SELECT sum(g) FROM generate_series(#N, 3) g",
        // Positions and counts
        "SELECT k, n FROM t ORDER BY #N",
        "SELECT k + #N FROM t GROUP BY k + #N",
        "SELECT k FROM t LIMIT #N + 1 OFFSET #N",
        "SELECT k FROM t LIMIT extract(day FROM now())",
        // Routing
        "SELECT s FROM t WHERE k = #N",
        "SELECT count(*) FROM pairs WHERE a = #N AND b = #T",
        "SELECT 1 FROM (SELECT k FROM t WHERE k = #N) x FULL JOIN (SELECT k FROM log WHERE k = #N) y USING (k)",
        "INSERT INTO t (k, n, s) VALUES (#N, #N, #T)",
        "INSERT INTO t (k, c) VALUES (#N, #T), (#N, 'x')",
        "INSERT INTO pairs VALUES (#N, #T)",
        // Writing
        "INSERT INTO checked (n) VALUES (#N) RETURNING id + #N",
        "UPDATE checked SET n = n * #N WHERE id = #N",
        "UPDATE hashed SET k = #N, s = #T WHERE k = #N",
        "DELETE FROM log WHERE day = #D RETURNING k",
        "INSERT INTO hashed VALUES (#N, #T) ON CONFLICT (k) DO UPDATE SET s = #T WHERE #N > 1",
        "WITH gone AS (DELETE FROM t WHERE k = #N RETURNING k) SELECT k + #N FROM gone",
        "SELECT k FROM hashed WHERE k = #N FOR UPDATE",
        // Searching
        "SELECT s FROM hashed WHERE k = #N",
        "SELECT k FROM hashed WHERE s LIKE #T",
        "SELECT k FROM hashed WHERE s > #T AND s <= #T || 'z' AND k > #N",
        // Pruning
        "SELECT k FROM log WHERE day = #D",
        "SELECT k FROM log WHERE day < timestamp #D AND day >= date #D - 1",
        "SELECT k FROM log WHERE day > date '2026-01-01' + interval #T month",
        "SELECT k FROM recent WHERE k > #N",
      })
  void literalsGiveThePlanThatCompilingGives(String template) {
    for (int round = 0; round < 150; round++) {
      String sql =
          HOLE.matcher(template)
              .replaceAll(hole -> Matcher.quoteReplacement(pick(POOLS.get(hole.group(1)))));
      assertSameAsAfresh(sql, List.of());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s FROM t WHERE k = $1 AND n < $2",
        "SELECT $1::int + 1, round(n, $2) FROM t",
        "SELECT k FROM t WHERE s LIKE $1 LIMIT $2",
        "SELECT k + $1 FROM t WHERE f > $2 GROUP BY k + $1",
        "SELECT k FROM log WHERE day = $1 AND k = $2",
        "INSERT INTO t (k, s) VALUES ($1, $2)",
        "INSERT INTO t (n, f) VALUES ($1, $2)",
      })
  void parametersGiveThePlanThatCompilingGives(String sql) {
    List<Parameter> pool =
        List.of(
            new Parameter(null, SqlType.INTEGER),
            new Parameter(Datum.of(1), SqlType.INTEGER),
            new Parameter(Datum.of(5000), SqlType.INTEGER),
            new Parameter(Datum.of(2), SqlType.BIGINT),
            new Parameter(Datum.of(1L << 40), SqlType.BIGINT),
            new Parameter(Datum.of(150), SqlType.numeric(9, 2)),
            new Parameter(Datum.of(200), SqlType.numeric(9, 2)),
            new Parameter(Datum.of(2.5), SqlType.DOUBLE),
            new Parameter(Datum.of("3"), SqlType.TEXT),
            new Parameter(Datum.of("2026-01-05"), SqlType.TEXT),
            new Parameter(Datum.of(20_460), SqlType.DATE),
            new Parameter(Datum.of(20_490), SqlType.DATE));
    for (int round = 0; round < 300; round++) {
      assertSameAsAfresh(sql, List.of(pick(pool), pick(pool)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s FROM t WHERE k = %d",
        "select  S from T /* %1$d */ where k=%1$d",
        "INSERT INTO t (k, n, s) VALUES (%1$d, %1$d.5, '%1$d')",
        "INSERT INTO pairs VALUES (%1$d, 'x%1$d')",
        "INSERT INTO checked (n) VALUES (%d + 1)",
        "UPDATE checked SET n = n + %1$d WHERE id = %1$d",
        "INSERT INTO hashed VALUES (%1$d, 'a') ON CONFLICT (k) DO UPDATE SET s = '%1$d'",
        "SELECT k FROM log WHERE day < date '2026-01-01' + interval '%d' day",
        "SELECT k / %1$d, count(*) FROM t WHERE s LIKE '%1$d%%' GROUP BY k / %1$d ORDER BY 2 LIMIT 3",
        "SELECT * FROM recent WHERE k = %d + 10",
      })
  void aStatementIsCompiledOnceForAllItsConstants(String format) {
    for (int value = 1; value < 200; value++) {
      assertSameAsAfresh(format.formatted(value), List.of());
    }
    assertThat(cache.misses()).isOne();
  }

  @Test
  void otherDefinitionsAndSettingsGetOtherPlans() {
    String sql = "SELECT *, timestamptz '2026-01-01' FROM t";
    for (String change :
        List.of(
            "SET TimeZone = 'Asia/Tokyo'",
            "CREATE SCHEMA other; CREATE TABLE other.t (x text)",
            "SET search_path = other",
            "DROP TABLE t; CREATE TABLE t (y int)",
            "DROP TABLE t")) {
      assertSameAsAfresh(sql, List.of());
      cluster.define(change);
      assertSameAsAfresh(sql, List.of());
    }
  }

  @Test
  void aStatementIsPlannedAgainWhenItsEstimatesChangeMuch() {
    String join = "SELECT 1 FROM t JOIN log USING (k) WHERE k <> 0 AND n < %d.0";
    var spread = new ColumnStatistics(0, Datum.of(0), Datum.of(9990), RandomQueries.sketch(1000));
    useRows(1_000_000, spread);
    List.of(101, 120, 999, 110, 900).forEach(n -> assertSameAsAfresh(join.formatted(n), List.of()));
    assertThat(cache.misses()).isEqualTo(2);

    useRows(1_500_000, spread);
    assertSameAsAfresh(join.formatted(900), List.of());
    assertThat(cache.misses()).isEqualTo(2);

    useRows(1_000, spread);
    assertSameAsAfresh(join.formatted(900), List.of());
    assertThat(cache.misses()).isEqualTo(3);
  }

  @Test
  void hintsBelongToAPlansShape() {
    for (int key = 1; key <= 3; key++) {
      for (String hints :
          List.of("", "/*+ MergeJoin(a b) */", "/*+ Rows(a #1e) Rows(b #90000) */")) {
        assertSameAsAfresh(
            hints + "SELECT 1 FROM t a JOIN t b USING (n) WHERE a.k = " + key, List.of());
      }
    }
    assertThat(cache.misses()).isEqualTo(3);
  }

  @Test
  void threadsShareAPlan() {
    Environment environment = cluster.environment();
    IntStream.range(0, 2_000)
        .parallel()
        .mapToObj("INSERT INTO t (k, s) VALUES (%1$d, '%1$d')"::formatted)
        .forEach(
            sql ->
                assertThat(outcome(cache::parse, sql, List.of(), environment))
                    .isEqualTo(outcome(SqlCompiler::parse, sql, List.of(), environment)));
  }

  private void useRows(long rows, ColumnStatistics ofN) {
    cluster.useStatistics(
        table ->
            table.name().name().equals("t")
                ? new TableStatistics(rows, Map.of(table.columns().get(1).id(), ofN))
                : new TableStatistics(10_000, Map.of()));
  }

  /// Each execution is at another time.
  private void assertSameAsAfresh(String sql, List<Parameter> parameters) {
    long nowMicros = (20_450 + random.nextLong(60)) * Interval.MICROS_PER_DAY;
    Environment environment = cluster.environment().at(Varying.fixed(nowMicros));
    assertThat(outcome(cache::parse, sql, parameters, environment))
        .as("%s with %s", sql, parameters)
        .isEqualTo(outcome(SqlCompiler::parse, sql, parameters, environment));
  }

  private static Object outcome(
      Function<String, ParsedStatement> parser,
      String sql,
      List<Parameter> parameters,
      Environment environment) {
    try {
      ParsedStatement statement = parser.apply(sql);
      return List.of(
          statement.displayText(),
          statement.kind(),
          SqlCompiler.describe(statement, environment),
          SqlCompiler.compile(statement, parameters, environment));
    } catch (SqlError error) {
      return error.report();
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
