package skein.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import skein.core.json.Json;

class CsvOptionsTest {
  @Test
  void readsWhatUsersWriteAndSurvivesThePlansJson() {
    CsvOptions options =
        CsvOptions.of(
            Map.of(
                "delimiter",
                "\t",
                "quote",
                "'",
                "header",
                "ON",
                "trim",
                "0",
                "skip",
                "2",
                "date_order",
                "dmy"),
            List.of("a"),
            List.of());
    assertThat(options)
        .isEqualTo(
            new CsvOptions(
                '\t',
                '\'',
                '\'',
                CsvOptions.Header.TRUE,
                "",
                null,
                2,
                false,
                null,
                CsvOptions.DateOrder.DMY,
                null,
                List.of("a"),
                List.of()));
    for (CsvOptions sent : List.of(options, CsvOptions.DEFAULT)) {
      assertThat(Json.read(Json.write(sent), CsvOptions.class)).isEqualTo(sent);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          separator         | ;     | [42601] option "separator" not recognized
          delimiter         | \\t   | [0A000] COPY delimiter must be a single one-byte character
          quote             | é     | [0A000] COPY quote must be a single one-byte character
          delimiter         | "     | [22023] COPY delimiter and quote must be different
          null              | a,b   | [22023] COPY null must not contain
          header            | maybe | [22023] COPY header must be one of [false, true, match, by_name]
          skip              | -1    | [22023] COPY skip must be a whole number
          decimal_separator | ;     | [22023] COPY decimal_separator must be
          """)
  void refuses(String name, String value, String message) {
    assertThatThrownBy(() -> CsvOptions.of(Map.of(name, value), List.of(), List.of()))
        .hasMessageStartingWith(message);
  }
}
