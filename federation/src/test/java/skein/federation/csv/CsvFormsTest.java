package skein.federation.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static skein.core.type.SqlType.DATE;
import static skein.core.type.SqlType.DOUBLE;
import static skein.core.type.SqlType.INTEGER;
import static skein.core.type.SqlType.TEXT;
import static skein.core.type.SqlType.TIMESTAMP;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.catalog.Column;
import skein.core.type.SqlType;

/// Files as people save them give the clean file's rows, or a message that names the option.
class CsvFormsTest {
  private static final List<SqlType> TYPES = List.of(INTEGER, TEXT, SqlType.numeric(9, 2), DATE);
  private static final String HEADER = "a,b,c,d\n";
  private static final String ROWS = "1,Müller,1234.50,2024-01-02\n2,\"Bob, Jr.\",,2023-11-25\n";
  private static final String CLEAN =
      "[[1, Müller, 1234.50, 2024-01-02], [2, Bob, Jr., null, 2023-11-25]]";

  @TempDir Path directory;

  static Stream<Arguments> sameRows() {
    return Stream.of(
        arguments("", ROWS),
        arguments("header=match", "\uFEFF" + HEADER + ROWS),
        arguments("header=true", "other,names,are,fine\n" + ROWS),
        arguments("header=true", (HEADER + ROWS).replace("\n", "\r\n")),
        arguments("header=true", (HEADER + ROWS).replace("\n", "\r\r\n")),
        arguments("header=true", (HEADER + ROWS).replace("\n", "\r")),
        arguments("", ROWS.replaceFirst("\n", "\r\n").strip()),
        arguments("", "\n" + ROWS.replace("\n", "\n\n \t\n")),
        arguments("", ROWS.replaceAll(",(?! )", ";")),
        arguments("header=true", (HEADER + ROWS).replaceAll(",(?! )", "\t")),
        arguments("delimiter=|", ROWS.replaceAll(",(?! )", "|").replace("\n", "|\n")),
        arguments("header=true", "sep=:\n" + (HEADER + ROWS).replaceAll(",(?! )", ":")),
        arguments("header=true", "Report,,,\n,,,\n A ,B,C,D\n" + ROWS),
        arguments("header=true", "# Exported: today\n\n" + HEADER + ROWS),
        arguments("skip=2", "A 12\" report\nof one,two\n" + ROWS),
        arguments("skip_empty_rows=true", ",,,\n" + ROWS + ",,,\n,,,\n"),
        arguments("header=true trim=true", (HEADER + ROWS).replaceAll(",(?! )", ", ")),
        arguments("", ROWS.replace(",,", ",\"\",")),
        arguments("null=NA", ROWS.replace(",,", ",NA,")),
        arguments("quote='", ROWS.replace('"', '\'')),
        arguments(
            "header=by_name",
            "D,x,c,b,a\n2024-01-02,?,1234.50,Müller,1\n2023-11-25,?,,\"Bob, Jr.\",2\n"),
        arguments("", ROWS.replace("2023-11-25", "25/11/2023").replace("2024-01-02", "2 Jan 2024")),
        arguments(
            "date_order=dmy",
            ROWS.replace("2023-11-25", "25.11.23").replace("2024-01-02", "2.1.2024")),
        arguments("date_order=mdy", ROWS.replace("2024-01-02", "01/02/2024")),
        arguments("date_order=ymd", ROWS.replace("2024-01-02", "24-01-02")),
        arguments(
            "decimal_separator=,", ROWS.replaceAll(",(?! )", ";").replace("1234.50", "1.234,5")),
        arguments("decimal_separator=,", ROWS.replace("1234.50", "\"1\u00a0234,50\"")),
        arguments("decimal_separator=.", ROWS.replace("1234.50", "\"1,234.5\"")));
  }

  @ParameterizedTest
  @MethodSource
  void sameRows(String options, String text) throws IOException {
    assertThat(load(TYPES, options, text)).hasToString(CLEAN);
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        arguments("", ROWS + "x,y,1,2024-01-01\n", "22P02", "line 3, column a", "\"x\""),
        arguments(
            "",
            "1,\"two\nlines\",1,2024-01-01\n2,y,1,never\nx,y,1,2024-01-01\n",
            "22007",
            "line 3, column d",
            "never"),
        arguments("", ROWS + "3,y,1,never\n4,\"open\n", "22007", "line 3, column d", "never"),
        arguments("", ROWS + "3,y,12345678,2024-01-01\n", "22003", "line 3, column c", ""),
        arguments("", ROWS + "3,y\n", "22P04", "line 3, column c", "missing data for column \"c\""),
        arguments(
            "",
            ROWS + "3,y,z,1,2024-01-01\n",
            "22P04",
            "line 3",
            "extra data after last expected column"),
        arguments(
            "",
            ROWS + "3,\"y,1,2024-01-01\n",
            "22P04",
            "line 3, column b",
            "unterminated CSV quoted field"),
        arguments(
            "",
            ROWS + "3,1\" x,1,2024-01-01\n4,2\" y,1,2024-01-01\n",
            "22P04",
            "line 3, column b",
            "QUOTE"),
        arguments(
            "",
            ROWS + "3,y\rz,1,2024-01-01\n",
            "22P04",
            "line 3, column b",
            "unquoted carriage return"),
        arguments("", ROWS + "3,y\0,1,2024-01-01\n", "22021", "line 3, column b", "NUL"),
        arguments(
            "",
            ROWS.replace("\n", ",\n") + "3,y,1,2024-01-01\n",
            "22P04",
            "line 3",
            "does not end with a delimiter"),
        arguments("", ROWS + ",,,\n,,,\n", "22P04", "line 3", "SKIP_EMPTY_ROWS"),
        arguments("", ROWS.replace(",,", ",n/a,"), "22P02", "line 2, column c", "NULL 'n/a'"),
        arguments("", HEADER + ROWS, "22P04", "line 1", "HEADER true"),
        arguments("", "w,x,y,z\n" + ROWS, "22P02", "line 1, column a", "HEADER true"),
        arguments("header=true", "w,x,y,z\n" + HEADER + ROWS, "22P04", "line 2", "SKIP"),
        arguments("header=true", "a,b,d,c\n" + ROWS, "22P04", "line 1", "HEADER by_name"),
        arguments(
            "header=true", "a,c,d\n1,2,2024-01-01\n", "22P04", "line 1", "only 3 of the 4 columns"),
        arguments(
            "",
            ROWS.replace("1234.50", "(7.25)"),
            "22P02",
            "line 1, column c",
            "no unit or brackets"),
        arguments("header=true", "a, b, c, d\n" + ROWS, "22P04", "line 1", "TRIM true"),
        arguments("header=match", "a,b,x,d\n" + ROWS, "22P04", "line 1", "field 3: expected \"c\""),
        arguments("header=by_name", "a,b,x,d\n" + ROWS, "22P04", "line 1", "no field \"c\""),
        arguments("header=by_name", "a,b,c,d,c\n", "22P04", "line 1", "which field is \"c\""),
        arguments(
            "delimiter=,", "1;x;1;2024-01-01\n", "22P04", "line 1, column b", "DELIMITER ';'"),
        arguments("", "1;|2;|3;|4\n", "22P04", "line 1", "DELIMITER ';' or DELIMITER '|'"),
        arguments(
            "",
            ROWS.replace("2024-01-02", "01/02/2024"),
            "22007",
            "line 1, column d",
            "DATE_ORDER 'DMY' for 2024-02-01, or DATE_ORDER 'MDY' for 2024-01-02"),
        arguments(
            "date_order=mdy",
            ROWS.replace("2023-11-25", "25/11/2023"),
            "22008",
            "line 2, column d",
            "25/11/2023"),
        arguments(
            "", ROWS.replace("2023-11-25", "45255"), "22007", "line 2, column d", "spreadsheet"),
        arguments(
            "",
            ROWS.replace("1234.50", "\"1234,50\""),
            "22P02",
            "line 1, column c",
            "DECIMAL_SEPARATOR ','"),
        arguments("decimal_separator=,", ROWS, "22P02", "line 1, column c", "1234.50"),
        arguments(
            "decimal_separator=.",
            ROWS.replace("1234.50", "\"0,125\""),
            "22P02",
            "line 1, column c",
            "0,125"));
  }

  @ParameterizedTest
  @MethodSource
  void refusals(String options, String text, String state, String place, String advice) {
    assertThatThrownBy(() -> load(TYPES, options, text))
        .hasMessageStartingWith("[" + state + "]")
        .hasMessageContainingAll("\"" + directory.resolve("data.csv") + "\", " + place, advice);
  }

  @Test
  void followsPostgresInQuotesAndNulls() throws IOException {
    List<SqlType> texts = List.of(TEXT, TEXT);
    assertThat(load(texts, "", ",\"\"\n x ,p\"q,\"r\n,\n\"\"\"\",\\.\n"))
        .hasToString("[[null, ], [ x , pq,r], [null, null], [\", \\.]]");
    assertThat(load(texts, "null=N", "N,\"N\"\n,\n"))
        .containsExactly(Arrays.asList(null, "N"), List.of("", ""));
    assertThat(load(texts, "force_null=a force_not_null=b", "\"\",\n"))
        .containsExactly(Arrays.asList(null, ""));
    assertThat(load(texts, "escape=\\", "\"\\\"\\\\\\n\",\\\n"))
        .containsExactly(List.of("\"\\\\n", "\\"));
    assertThat(load(List.of(TEXT), "", "a\n\nx;y\n")).hasToString("[[a], [null], [x;y]]");
    assertThat(load(texts, "header=false", "a,b\n")).hasToString("[[a, b]]");
    assertThat(load(texts, "header=true", "a,b")).isEmpty();
    assertThat(load(texts, "header=true skip=5", "")).isEmpty();
  }

  @Test
  void keepsTheTimeAfterARespelledDate() throws IOException {
    assertThat(
            load(
                List.of(TIMESTAMP, DOUBLE),
                "date_order=dmy decimal_separator=,",
                "2.1.2024 10:30;1,5e3\n"))
        .hasToString("[[2024-01-02 10:30:00, 1500]]");
  }

  @Test
  void doesNotLoadAHeaderBelowATitleAsText() {
    assertThatThrownBy(
            () -> load(List.of(TEXT, TEXT), "header=true", "Report,\nName,Town\nAnn,Rome\n"))
        .hasMessageContaining("SKIP");
  }

  @Test
  void namesTheLineOfANullInANotNullColumn() throws IOException {
    Path file = Files.writeString(directory.resolve("data.csv"), "1\n\n");
    assertThatThrownBy(
            () -> Copy.of(List.of(), "").into(new Column(1, "id", INTEGER, true, null)).rows(file))
        .hasMessageStartingWith("[23502]")
        .hasMessageContaining("line 2, column id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("data.csv"), "\uFEFF" + HEADER + ROWS, Charset.forName(encoding));
    assertThat(Copy.of(TYPES, "header=true").split(3, 2, 1).rows(file)).hasToString(CLEAN);
  }

  @Test
  void otherEncodingsMustBeNamed() throws IOException {
    Path latin =
        Files.writeString(directory.resolve("latin.csv"), ROWS, StandardCharsets.ISO_8859_1);
    assertThat(Copy.of(TYPES, "encoding=WIN1252").rows(latin)).hasToString(CLEAN);
    assertThatThrownBy(() -> Copy.of(TYPES, "").rows(latin))
        .hasMessageContainingAll("[22021]", "line 1, column b", "ENCODING");
    assertThatThrownBy(() -> Copy.of(TYPES, "encoding=ascii").rows(latin))
        .hasMessageContainingAll("[22021]", "line 1, column b");
    assertThatThrownBy(() -> Copy.of(TYPES, "encoding=klingon").rows(latin))
        .hasMessageStartingWith("[22023]");
    Path wide = Files.writeString(directory.resolve("wide.csv"), ROWS, StandardCharsets.UTF_16LE);
    assertThatThrownBy(() -> Copy.of(TYPES, "").rows(wide))
        .hasMessageContaining("ENCODING 'UTF-16LE'");
    assertThat(Copy.of(TYPES, "encoding=UTF-16LE").rows(wide)).hasToString(CLEAN);
  }

  @Test
  void saysWhyAFileCannotBeRead() throws IOException {
    Copy copy = Copy.of(TYPES, "");
    Path packed =
        Files.write(directory.resolve("data.csv.gz"), new byte[] {0x1f, (byte) 0x8b, 8, 0});
    assertThatThrownBy(() -> copy.rows(packed)).hasMessageContaining("gzip");
    assertThatThrownBy(() -> copy.rows(directory))
        .hasMessageContainingAll("[42809]", "is a directory");
    assertThatThrownBy(() -> copy.rows(directory.resolve("absent")))
        .hasMessageContainingAll("[58P01]", "absent");
  }

  @Test
  void limitsTheSizeOfARow() throws IOException {
    String longest = "x".repeat(RecordReader.MAX_RECORD_BYTES - 1);
    assertThat(load(List.of(TEXT), "", longest + "\n").getFirst().getFirst())
        .hasSameSizeAs(longest);
    assertThatThrownBy(() -> load(List.of(TEXT), "", "y\n" + longest + "x\n"))
        .hasMessageContainingAll("[54000]", "64 MB", "line 2");
    assertThatThrownBy(() -> load(TYPES, "", ",".repeat(20_000)))
        .hasMessageContainingAll("[54000]", "fields", "line 1");
  }

  private List<List<String>> load(List<SqlType> types, String options, String text)
      throws IOException {
    return Copy.of(types, options).rows(Files.writeString(directory.resolve("data.csv"), text));
  }
}
