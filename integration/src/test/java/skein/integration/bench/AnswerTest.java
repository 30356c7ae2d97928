package skein.integration.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The benchmark's verdict is only as good as this comparison.
class AnswerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          true ; (1, 'a'), (2, 'b')           ; (1, 'a  '), (2, 'b')          ; ORDER BY k
          false; (1, 'a'), (2, 'b')           ; (2, 'b'), (1, 'a')            ; ORDER BY k
          true ; (2, 'a'), (2, 'b'), (1, 'c') ; (2, 'b'), (2, 'a'), (1, 'c')  ; ORDER BY k DESC
          false; (1, 'a'), (1, 'b')           ; (1, 'a'), (1, 'a')            ; ORDER BY k
          false; (1, 'a'), (1, 'b')           ; (1, 'b'), (1, 'a')            ; ORDER BY k, v
          false; (1, 'a'), (2, 'b')           ; (1, 'a')                      ; ORDER BY k
          false; (1, 'a')                     ; (1, NULL)                     ; ORDER BY k
          true ; (1, 'a'), (2, 'b')           ; (1, 'a'), (2, 'c')            ; ORDER BY k LIMIT 2
          false; (1, 'a'), (2, 'b')           ; (1, 'c'), (2, 'b')            ; ORDER BY k LIMIT 2
          false; (1, 'a'), (2, 'b')           ; (1, 'a'), (2, 'c')            ; ORDER BY k LIMIT 3
          true ; (1.50, 1)                    ; (1.5000, 1.0)                 ; ""
          false; (123456789012.3456, 1)       ; (123456789012.3457, 1)        ; ""
          true ; (1 / 3, 1)                   ; (0.333333, 1)                 ; ""
          false; (1 / 3, 1)                   ; (0.33333, 1)                  ; ""
          """)
  void toleratesOnlyWhatSqlLeavesOpen(
      boolean same, String expected, String actual, String order, @TempDir Path directory)
      throws SQLException {
    try (Connection duckDb = Loader.openDuckDb(directory.resolve("empty.duckdb"))) {
      Optional<String> difference =
          answer(duckDb, expected).differenceTo(answer(duckDb, actual), order);
      assertThat(difference.isEmpty()).as("%s", difference).isEqualTo(same);
    }
  }

  private static Answer answer(Connection connection, String rows) throws SQLException {
    return Answer.fetch(connection, "SELECT * FROM (VALUES " + rows + ") AS t (k, v)");
  }
}
