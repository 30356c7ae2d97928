package skein.federation.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.engine.json.JsonbParser;
import skein.engine.vector.Batch;

/// Another program finds the right types, values and statistics in our objects.
class DuckDbReadsParquetTest {
  @TempDir static Path directory;
  private static Connection duckDb;

  /// Two values of a type, the smaller first, and how DuckDB prints them.
  record Case(
      SqlType type, Datum low, Datum high, String duckType, String lowText, String highText) {}

  @BeforeAll
  static void connect() throws SQLException {
    var properties = new Properties();
    properties.setProperty("autoinstall_known_extensions", "false");
    duckDb = DriverManager.getConnection("jdbc:duckdb:", properties);
    try (Statement statement = duckDb.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
    }
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
  }

  static Stream<Case> cases() {
    Int128 huge = Int128.of(BigInteger.TEN.pow(38).subtract(BigInteger.ONE));
    return Stream.of(
        new Case(SqlType.BOOLEAN, Datum.of(false), Datum.of(true), "BOOLEAN", "false", "true"),
        new Case(SqlType.SMALLINT, Datum.of(-32768), Datum.of(7), "SMALLINT", "-32768", "7"),
        new Case(
            SqlType.INTEGER, Datum.of(-1), Datum.of(2147483647), "INTEGER", "-1", "2147483647"),
        new Case(
            SqlType.BIGINT,
            Datum.of(Long.MIN_VALUE),
            Datum.of(1),
            "BIGINT",
            "-9223372036854775808",
            "1"),
        new Case(SqlType.REAL, Datum.of(-1.5), Datum.of((double) 0.1f), "FLOAT", "-1.5", "0.1"),
        new Case(SqlType.DOUBLE, Datum.of(-0.1), Datum.of(2.5), "DOUBLE", "-0.1", "2.5"),
        new Case(
            SqlType.numeric(9, 2),
            Datum.of(-105),
            Datum.of(999999999),
            "DECIMAL(9,2)",
            "-1.05",
            "9999999.99"),
        new Case(
            SqlType.numeric(15, 2),
            Datum.of(-105),
            Datum.of(1L << 40),
            "DECIMAL(15,2)",
            "-1.05",
            "10995116277.76"),
        new Case(SqlType.numeric(38, 0), Datum.of(-3), huge, "DECIMAL(38,0)", "-3", "9".repeat(38)),
        new Case(
            SqlType.NUMERIC,
            Datum.of(-1),
            Datum.of(2),
            "DECIMAL(38,16)",
            "-0.0000000000000001",
            "0.0000000000000002"),
        new Case(SqlType.of(TypeKind.CHAR, 5), Datum.of("a"), Datum.of("b"), "VARCHAR", "a", "b"),
        new Case(
            SqlType.of(TypeKind.VARCHAR, 5), Datum.of("a"), Datum.of("b "), "VARCHAR", "a", "b "),
        new Case(SqlType.TEXT, Datum.of("z"), Datum.of("日本"), "VARCHAR", "z", "日本"),
        new Case(SqlType.BYTEA, hex("00"), hex("ff"), "BLOB", "\\x00", "\\xFF"),
        new Case(SqlType.DATE, Datum.of(-1), Datum.of(19_723), "DATE", "1969-12-31", "2024-01-01"),
        new Case(
            SqlType.TIME,
            Datum.of(1),
            Datum.of(3_600_000_000L),
            "TIME",
            "00:00:00.000001",
            "01:00:00"),
        new Case(
            SqlType.TIMESTAMP,
            Datum.of(-1),
            Datum.of(0),
            "TIMESTAMP",
            "1969-12-31 23:59:59.999999",
            "1970-01-01 00:00:00"),
        new Case(
            SqlType.TIMESTAMPTZ,
            Datum.of(0),
            Datum.of(1_000_000),
            "TIMESTAMP WITH TIME ZONE",
            "1970-01-01 00:00:00+00",
            "1970-01-01 00:00:01+00"),
        new Case(
            SqlType.UUID,
            hex("01".repeat(16)),
            hex("f0".repeat(16)),
            "UUID",
            "01010101-0101-0101-0101-010101010101",
            "f0f0f0f0-f0f0-f0f0-f0f0-f0f0f0f0f0f0"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void readsTypeValuesAndStatistics(Case test) throws Exception {
    String file = write(test.type(), test.high(), null, test.low());
    assertThat(query("SELECT typeof(c0), c0::varchar FROM " + file))
        .containsExactly(
            test.duckType(),
            test.highText(),
            test.duckType(),
            null,
            test.duckType(),
            test.lowText());
    assertThat(
            query(
                "SELECT stats_min_value, stats_max_value, stats_null_count FROM parquet_metadata("
                    + file
                    + ")"))
        .containsExactly(test.lowText(), test.highText(), "1");
    assertThat(query("SELECT field_id FROM parquet_schema(" + file + ") WHERE name = 'c0'"))
        .containsExactly("10");
  }

  @Test
  void readsAnIntervalAsItsThreeFields() throws Exception {
    String file = write(SqlType.INTERVAL, new Interval(-14, 3, -1).toBits(), null);
    assertThat(query("SELECT c0::varchar FROM " + file))
        .containsExactly("{'months': -14, 'days': 3, 'micros': -1}", null);
  }

  @Test
  void readsArraysAsListsAndJsonbAsJson() throws Exception {
    Datum full = ListBuilder.of(Arrays.asList(Datum.of(1), null, Datum.of(-3)));
    String lists = write(SqlType.INTEGER.array(), full, null, PackedList.EMPTY);
    assertThat(query("SELECT c0::varchar FROM " + lists))
        .containsExactly("[1, NULL, -3]", null, "[]");
    String documents = write(SqlType.JSONB, JsonbParser.parse(Bytes.of("{\"a\":[1.50]}")));
    assertThat(query("SELECT typeof(c0), c0::varchar FROM " + documents))
        .containsExactly("JSON", "{\"a\": [1.50]}");
  }

  @Test
  void statisticsHideNeitherNotANumberNorALongText() throws Exception {
    String floats = write(SqlType.DOUBLE, Datum.of(1.0), Datum.of(Double.NaN), Datum.of(2.0));
    assertThat(query("SELECT c0::varchar FROM " + floats + " WHERE c0 > 5")).containsExactly("nan");
    String longText = "é".repeat(5000);
    String texts = write(SqlType.TEXT, Datum.of("a"), Datum.of(longText));
    assertThat(query("SELECT length(c0) FROM " + texts + " WHERE c0 = '" + longText + "'"))
        .containsExactly("5000");
  }

  /// Returns the file's path as a SQL literal.
  private static String write(SqlType type, Datum... values) throws IOException {
    var store = new MemoryStore();
    Batch batch =
        Batch.ofRows(List.of(type), Stream.of(values).map(Collections::singletonList).toList());
    store.write(ParquetRoundTripTest.columns(List.of(type)), List.of(batch));
    return "'"
        + Files.write(Files.createTempFile(directory, "object", ".parquet"), store.bytes)
        + "'";
  }

  private static List<String> query(String sql) throws SQLException {
    var cells = new ArrayList<String>();
    try (Statement statement = duckDb.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          cells.add(rows.getString(column));
        }
      }
    }
    return cells;
  }

  private static Bytes hex(String digits) {
    return Bytes.of(HexFormat.of().parseHex(digits));
  }
}
