package skein.engine.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.vector.VectorBuilder;

class ValueTextTest {
  private static final ZoneId ZONE = ZoneId.of("Australia/Lord_Howe");
  private static final List<SqlType> TYPES =
      Stream.concat(
              Stream.of(TypeKind.values()).map(SqlType::of),
              Stream.of(
                  SqlType.numeric(15, 2),
                  SqlType.numeric(18, 18),
                  SqlType.numeric(38, 0),
                  SqlType.numeric(38, 38)))
          .toList();

  private final Random random = new Random(1);

  static List<SqlType> types() {
    return TYPES;
  }

  @ParameterizedTest
  @MethodSource("types")
  void everyValueIsReadBackFromItsText(SqlType type) {
    for (int trial = 0; trial < 1000; trial++) {
      Datum value = RandomValues.next(type, random);
      String text = ValueText.format(type, value, ZONE);

      assertThat(ValueText.parse(type, text, ZONE)).as(text).isEqualTo(value);
      assertThat(parseAsField(type, text)).as(text).isEqualTo(value);
    }
  }

  /// A leading blank sends text past the parsers of the usual forms, to the general ones.
  @ParameterizedTest
  @MethodSource("types")
  void damagedTextIsReadAlikeOnEveryPathOrRefusedWithASqlState(SqlType type) {
    String alphabet = "0123456789+-.:/ eETZxp_\\é";
    for (int trial = 0; trial < 1000; trial++) {
      var text = new StringBuilder(ValueText.format(type, RandomValues.next(type, random), ZONE));
      int at = random.nextInt(text.length() + 1);
      text.replace(
          at, at + random.nextInt(3), alphabet.charAt(random.nextInt(alphabet.length())) + "");
      Object outcome = outcome(() -> ValueText.parse(type, text.toString(), ZONE));

      assertThat(outcome(() -> parseAsField(type, text.toString())))
          .as("%s", text)
          .isEqualTo(outcome);
      if (!type.kind().isBytes()) {
        assertThat(outcome(() -> parseAsField(type, " " + text))).as("%s", text).isEqualTo(outcome);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"00", "c3", "c080", "eda080", "f4908080", "ff"})
  void malformedUtf8IsRefusedWhereverItLies(String hex) {
    for (int before = 0; before < 20; before++) {
      var text =
          Bytes.of(HexFormat.of().parseHex("61".repeat(before) + hex + "62".repeat(before % 9)));

      assertThat(outcome(() -> ValueText.parse(SqlType.TEXT, text, ZONE)))
          .isEqualTo(SqlState.CHARACTER_NOT_IN_REPERTOIRE);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"BIGINT", "DOUBLE", "NUMERIC", "DATE", "INTERVAL", "UUID", "BOOLEAN"})
  void aHugeFieldGetsAShortError(TypeKind kind) {
    Throwable error =
        catchThrowable(() -> ValueText.parse(SqlType.of(kind), "7".repeat(1_000_000), ZONE));

    assertThat(error).isInstanceOf(SqlError.class);
    assertThat(error.getMessage()).hasSizeLessThan(400);
  }

  @ParameterizedTest
  @CsvSource({
    "90, day, 90 days",
    "3, month, 3 mons",
    "1.5, year, 1 year",
    "1-2, month, 1 year 2 mons",
    "1 2:03:04, minute, 1 day 02:03:00",
    "1 2, hour, 1 day 02:00:00",
    "1.25, second, 00:00:01.25"
  })
  void aQualifierNamesTheUnitAndCutsOffTheRest(String text, String lastField, String expected) {
    assertThat(
            ValueText.format(
                SqlType.INTERVAL, ValueText.parseInterval(text, List.of(lastField)), ZONE))
        .isEqualTo(expected);
  }

  /// Parses the text from between other bytes, as COPY does.
  private static Datum parseAsField(SqlType type, String text) {
    byte[] line = ("12" + text + "34").getBytes(UTF_8);
    var column = new VectorBuilder(type, 1);
    ColumnParser.of(type, ZONE).append(line, 2, line.length - 2, column);
    return column.build().get(0);
  }

  private static Object outcome(Supplier<Datum> parse) {
    try {
      return parse.get();
    } catch (SqlError e) {
      return e.state();
    }
  }
}
