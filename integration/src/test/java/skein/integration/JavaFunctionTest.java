package skein.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Random;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.integration.harness.Launcher;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// Functions from a jar, on real processes.
@ExtendWith(SharedServers.Resolver.class)
class JavaFunctionTest {
  private static final String SOURCE =
      """
      package shop;

      import java.math.BigDecimal;
      import java.sql.SQLException;
      import java.time.*;
      import java.util.UUID;

      public class Tools {
        public static int scale(int x) { return x * FACTOR; }
        public static long scale(long x) { return -x; }
        public static Integer orSeven(Integer x) { return x == null ? Integer.valueOf(7) : x == 0 ? null : x; }
        public static int divide(int a, int b) { return a / b; }
        public static BigDecimal half(BigDecimal x) { return x.divide(BigDecimal.TWO); }
        public static float mean(short a, Float b) { return (a + b) / 2; }
        public static LocalDate next(LocalDate day) { return day.getYear() > 3000 ? LocalDate.MAX : day.plusDays(1); }
        public static Instant later(Instant at) { return at.plusMillis(1); }
        public static String show(boolean b, double d, byte[] data, UUID id, LocalTime t, LocalDateTime ts) {
          return b + " " + d + " " + data.length + " " + id + " " + t + " " + ts;
        }
        public static String resource(String name) throws Exception {
          try (var in = Tools.class.getResourceAsStream(name)) {
            if (in == null) throw new SQLException("no " + name, "22023");
            return new String(in.readAllBytes());
          }
        }
        public static long pid() { return ProcessHandle.current().pid(); }
        public static int forever(int x) { return forever(x + 1) + 1; }
      }
      """;

  @TempDir static Path home;
  private static Path doubling;
  private static Path tripling;

  @BeforeAll
  static void buildJars() throws IOException {
    doubling = jar(2);
    tripling = jar(3);
  }

  /// The jar is larger than one value of etcd can be.
  private static Path jar(int factor) throws IOException {
    Path root = home.resolve("times" + factor);
    Path source = Files.createDirectories(root.resolve("shop")).resolve("Tools.java");
    Files.writeString(source, SOURCE.replace("FACTOR", Integer.toString(factor)));
    Files.writeString(source.resolveSibling("motto.txt"), "times " + factor);
    var noise = new byte[2 << 20];
    new Random(factor).nextBytes(noise);
    Files.write(source.resolveSibling("noise"), noise);
    Path jar = home.resolve("times" + factor + ".jar");
    tool("javac", "-proc:none", "-cp", root.toString(), source.toString());
    tool("jar", "cf", jar.toString(), "-C", root.toString(), ".");
    return jar;
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private static String create(String declaration, Path jar, String method) {
    return "CREATE OR REPLACE FUNCTION %s LANGUAGE java AS '%s', 'shop.Tools.%s'"
        .formatted(declaration, jar, method);
  }

  private static void assertFails(Connection connection, String sql, String... parts) {
    assertThatThrownBy(() -> Sql.rows(connection, sql))
        .as(sql)
        .satisfies(error -> assertThat(Throwables.getStackTraceAsString(error)).contains(parts));
  }

  @ParameterizedTest
  @ValueSource(ints = {Warehouse.ONE_PROCESS, 3})
  void runsOnEverySegmentEvenBeforeItIsCommitted(int segments, SharedServers servers)
      throws Exception {
    String schema = servers.newSchemaName();
    try (Connection one = servers.connect(servers.warehouse(segments), schema, 0);
        Connection other = servers.connect(servers.warehouse(segments), schema, 1)) {
      String sum = "SELECT sum(scale(n)), count(DISTINCT pid()) FROM t";
      String processes = "|" + Math.max(1, segments);
      Sql.execute(
          one,
          "CREATE TABLE t AS SELECT g AS n FROM generate_series(1, 100) g",
          create("scale(int) RETURNS int IMMUTABLE", doubling, "scale"),
          create("pid() RETURNS bigint", doubling, "pid"),
          "BEGIN",
          create("scale(int) RETURNS int IMMUTABLE", tripling, "scale"));
      assertThat(Sql.rows(one, sum)).containsExactly("15150" + processes);
      assertThat(Sql.rows(other, sum)).containsExactly("10100" + processes);
      Sql.execute(one, "COMMIT", create("divide(int, int) RETURNS int", doubling, "divide"));
      assertThat(Sql.rows(other, sum)).containsExactly("15150" + processes);

      assertFails(
          other,
          "SELECT sum(divide(1, n - 50)) FROM t",
          "[38000] java.lang.ArithmeticException",
          "shop.Tools.divide line");
      assertThat(
              Sql.rows(other, "SELECT count(CASE WHEN n <> 50 THEN divide(1, n - 50) END) FROM t"))
          .containsExactly("99");
    }
  }

  @Test
  void convertsValuesAndNulls(SharedServers servers) throws Exception {
    try (Connection skein =
        servers.connect(servers.warehouse(Warehouse.ONE_PROCESS), servers.newSchemaName(), 0)) {
      Sql.execute(
          skein,
          create("scale(int) RETURNS int", doubling, "scale"),
          create("scale(bigint) RETURNS bigint", doubling, "scale"),
          create("lenient(int DEFAULT NULL) RETURNS int", doubling, "orSeven"),
          create("picky(int) RETURNS int STRICT", doubling, "orSeven"),
          create("half(numeric) RETURNS numeric", doubling, "half"),
          create("mean(smallint, real) RETURNS real", doubling, "mean"),
          create("next(date) RETURNS date", doubling, "next"),
          create("later(timestamptz) RETURNS timestamptz", doubling, "later"),
          create(
              "show(boolean, float8, bytea, uuid, time, timestamp) RETURNS text", doubling, "show"),
          create("resource(text) RETURNS varchar", doubling, "resource"),
          create("forever(int) RETURNS int", doubling, "forever"));

      assertThat(
              Sql.rows(
                  skein,
                  "SELECT scale(n), scale(n::bigint), lenient(n), picky(n) IS NULL, lenient() FROM (VALUES (0), (1), (NULL)) v (n) ORDER BY n"))
          .containsExactly("0|0|null|true|7", "2|-1|1|false|7", "null|null|7|true|7");
      assertThat(
              Sql.rows(
                  skein,
                  "SELECT half(12345.67)::text, mean(1::smallint, 2), next('2026-02-28')::text, later('1969-12-31 23:59:59.5+00')::text, resource('motto.txt')"))
          .containsExactly("6172.835|1.5|2026-03-01|1969-12-31 23:59:59.501+00|times 2");
      String id = "00112233-4455-6677-8899-aabbccddeeff";
      assertThat(
              Sql.rows(
                  skein,
                  "SELECT show(true, 0.5, '\\x0102', '" + id + "', '12:30', '2026-01-01 06:00')"))
          .containsExactly("true 0.5 2 " + id + " 12:30 2026-01-01T06:00");
      assertFails(skein, "SELECT next('4000-01-01')", "[22008]");
      assertFails(skein, "SELECT resource('absent')", "[22023]", "no absent");
      assertFails(skein, "SELECT forever(1)", "[54001]");
    }
  }

  @Test
  void refusesWhatCannotBeCalled(SharedServers servers) throws Exception {
    try (Connection skein =
        servers.connect(servers.warehouse(Warehouse.ONE_PROCESS), servers.newSchemaName(), 0)) {
      String declaration = "f(int) RETURNS int";
      assertFails(skein, create(declaration, home.resolve("absent.jar"), "scale"), "[58P01]");
      assertFails(skein, create(declaration, Path.of("relative.jar"), "scale"), "[42602]");
      assertFails(
          skein, create(declaration, home.resolve("times2/shop/noise"), "scale"), "[42P13]");
      assertFails(
          skein, create(declaration, doubling, "Inner.scale"), "[42883] the jar has no class");
      assertFails(
          skein,
          create("f(int) RETURNS text", doubling, "scale"),
          "[42883]",
          "public static String scale(int)");
      assertFails(skein, create("f(interval) RETURNS int", doubling, "scale"), "[0A000]");
      assertFails(skein, create("f(int) RETURNS SETOF int", doubling, "scale"), "[0A000]");
    }
  }

  @Test
  void outlivesItsFileAndARestart(@TempDir Path directory) throws Exception {
    Path copy = Files.copy(tripling, directory.resolve("copy.jar"));
    try (var warehouse = Warehouse.start(new Launcher(directory), Warehouse.ONE_PROCESS)) {
      Sql.execute(warehouse, create("scale(int) RETURNS int", copy, "scale"));
      Files.delete(copy);
      warehouse.kill(warehouse.nodes());
      warehouse.revive();

      assertThat(Sql.rows(warehouse, "SELECT scale(5)")).containsExactly("15");
    }
  }
}
