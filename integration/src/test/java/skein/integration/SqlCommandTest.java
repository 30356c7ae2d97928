package skein.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.integration.harness.Launcher;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

class SqlCommandTest {
  @TempDir static Path home;
  private static Warehouse warehouse;

  @BeforeAll
  static void start() throws Exception {
    warehouse = Warehouse.start(new Launcher(home), Warehouse.ONE_PROCESS);
  }

  @AfterAll
  static void stop() {
    warehouse.close();
  }

  @Test
  void printsATable() throws Exception {
    assertThat(sql("-c", "SELECT 12 AS n, '日本' AS name, NULL::date AS day"))
        .isEqualTo(
            new Launcher.Outcome(
                0,
                """
                  n | name | day
                ----+------+------
                 12 | 日本 | NULL
                (1 row)
                """,
                ""));
  }

  @Test
  void warnsOfAHintThatCannotApply() throws Exception {
    assertThat(sql("--format=csv", "-c", "/*+ SeqScan(t) */ SELECT 1 AS n"))
        .isEqualTo(
            new Launcher.Outcome(
                0,
                "n\n1\n",
                "WARNING: hint SeqScan(t) was not applied: the statement reads no table called \"t\"\n"));
  }

  @Test
  void aScriptThatEndsInATransactionLeavesNeitherRowsNorLocks() throws Exception {
    sql("-c", "CREATE TABLE drafts (id int PRIMARY KEY); BEGIN; INSERT INTO drafts VALUES (1)")
        .requireSuccess();

    assertThat(
            sql(
                "--format=csv",
                "-c",
                "SET lock_timeout = '1min'; INSERT INTO drafts VALUES (1) RETURNING id"))
        .isEqualTo(new Launcher.Outcome(0, "id\n1\n", ""));
  }

  @Test
  void printsJson() throws Exception {
    assertThat(
            sql("--format=json", "-c", "SELECT 1.50 AS n, true AS b, 'a\"b' AS t, NULL::int AS x")
                .out())
        .isEqualToIgnoringWhitespace(
            "[{\"n\": 1.50, \"b\": true, \"t\": \"a\\\"b\", \"x\": null}]");
  }

  /// The shell spells values from Arrow, and the server from its own vectors.
  @Test
  void spellsValuesAsPostgresDoes() throws Exception {
    var literals = new LinkedHashMap<String, List<String>>();
    literals.put("smallint", List.of("-32768"));
    literals.put("real", List.of("0.1", "1e+06", "NaN"));
    literals.put("float8", List.of("1e-05", "123456789.125", "1e+100", "-Infinity", "-0"));
    literals.put("numeric(38,3)", List.of("-12345678901234567890123456789012345.670"));
    literals.put("numeric", List.of("1.5", "100"));
    literals.put("char(4)", List.of("ab  "));
    literals.put("bytea", List.of("\\x00ff"));
    literals.put("uuid", List.of("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"));
    literals.put("date", List.of("2024-02-29", "0044-03-15 BC"));
    literals.put("time", List.of("23:59:59.000001", "24:00:00"));
    literals.put("timestamp", List.of("1969-12-31 23:59:59.5", "2000-01-01 00:00:00"));
    literals.put("timestamptz", List.of("2026-06-01 12:00:00+00"));
    literals.put(
        "interval", List.of("1 year 2 mons -3 days +04:05:06.7", "00:00:00", "-100:00:00"));
    var script = new StringBuilder();
    var expected = new StringBuilder();
    literals.forEach(
        (type, values) ->
            values.forEach(
                value -> {
                  script.append("SELECT '" + value + "'::" + type + " AS v;");
                  expected.append("v\n" + value + "\n");
                }));

    assertThat(sql("--format=csv", "-c", script))
        .isEqualTo(new Launcher.Outcome(0, expected.toString(), ""));
  }

  @Test
  void aScriptStopsAtItsFirstErrorAndSaysWhere() throws Exception {
    Path script =
        Files.writeString(
            home.resolve("a script.sql"),
            """
            CREATE TABLE notes (note text); -- a comment;
            INSERT INTO notes VALUES ('a;b'), (NULL);
            SELECT * FROM missing;
            DROP TABLE notes;
            """);
    Launcher.Outcome outcome = sql("-f", script);

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out()).isEqualTo("OK\nOK, 2 rows\n");
    assertThat(outcome.err())
        .startsWith("[42P01] relation \"missing\" does not exist")
        .contains("line 3 of " + script);
    assertThat(Sql.rows(warehouse, "SELECT note FROM notes ORDER BY 1"))
        .containsExactly("a;b", "null");
  }

  @Test
  void readsStandardInputInOneSession() throws Exception {
    Launcher.Running shell =
        warehouse.launcher().start("sql", "--port", warehouse.port(), "--format=csv");
    try (var input = shell.process().outputWriter(UTF_8)) {
      input.write("SET TIME ZONE 'Asia/Tokyo';\nSELECT timestamptz '2026-01-01 09:00' AS at");
    }
    assertThat(shell.awaitExit().out()).isEqualTo("at\n2026-01-01 00:00:00+00\n");
  }

  @Test
  void whatItPrintsAsCsvLoadsAgain() throws Exception {
    Sql.execute(
        warehouse,
        "CREATE TABLE source (n int, t text)",
        "CREATE TABLE target (n int, t text)",
        "INSERT INTO source VALUES (1, ''), (2, NULL), (3, E'a,\"b\"\\nc'), (NULL, ' x ')");
    Path csv =
        Files.writeString(
            home.resolve("source.csv"), sql("--format=csv", "-c", "SELECT * FROM source").out());
    Sql.execute(warehouse, "COPY target FROM '" + csv + "' (FORMAT csv, HEADER true)");

    assertThat(Sql.rows(warehouse, "SELECT * FROM target ORDER BY n"))
        .containsExactly("1|", "2|null", "3|a,\"b\"\nc", "null| x ");
  }

  @Test
  void aBadCsvRowFailsTheWholeCopyAndIsNamed() throws Exception {
    Path csv = Files.writeString(home.resolve("bad.csv"), "1,2\n3,four\n");
    Launcher.Outcome outcome =
        sql("-c", "CREATE TABLE pairs (a int, b int); COPY pairs FROM '" + csv + "' (FORMAT csv)");

    assertThat(outcome.err()).startsWith("[22P02] ").contains("bad.csv", "line 2", "column b");
    assertThat(Sql.rows(warehouse, "SELECT count(*) FROM pairs")).containsExactly("0");
  }

  @Test
  void failsInOneLine() throws Exception {
    Failures.assertOneLine(sql("-c", "SELECT 1 +"), "42601", "line 1, column");
    Failures.assertOneLine(sql("-f", home.resolve("none.sql")), "58P01", "none.sql");
    Failures.assertOneLine(
        sql("-f", Files.write(home.resolve("latin1.sql"), new byte[] {'\'', -4, '\''})),
        "22021",
        "UTF-8");

    Launcher stranger = warehouse.launcher().with("SKEIN_PASSWORD", "wrong");
    Failures.assertOneLine(
        stranger.run("sql", "--port", warehouse.port(), "-c", "SELECT 1"), "28P01", "password");
    Failures.assertOneLine(
        stranger.run("sql", "--port", warehouse.port() + 1, "-c", "SELECT 1"),
        "08006",
        "is Skein running");
  }

  @Test
  void pyarrowQueriesAndUploads() throws Exception {
    Path output = home.resolve("pyarrow.log");
    var python =
        new ProcessBuilder(
            Launcher.checkout()
                .resolve(".tools/bin/python")
                .toString(), // From bin/install-test-tools.
            Launcher.checkout().resolve("integration/src/test/python/test_pyarrow.py").toString());
    python.environment().put("SKEIN_PORT", String.valueOf(warehouse.port()));
    python.environment().put("SKEIN_PASSWORD", warehouse.password());
    python.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    int status = python.redirectErrorStream(true).redirectOutput(output.toFile()).start().waitFor();

    assertThat(status).as(Files.readString(output)).isZero();
    assertThat(output).content().containsPattern("Ran [1-9]");
  }

  private static Launcher.Outcome sql(Object... options) throws Exception {
    return warehouse
        .launcher()
        .run(
            Stream.concat(Stream.of("sql", "--port", warehouse.port()), Stream.of(options))
                .toArray());
  }
}
