package skein.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.sql.command.Field;

/// Large statements are bound in full, and those past a limit are refused without harm.
class LimitsTest {
  private final TestCatalog catalog = TestCatalog.withSchema();

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  private static String nested(String shape, int depth) {
    String[] parts = shape.split("\\|", -1);
    return parts[0] + parts[1].repeat(depth) + parts[2] + parts[3].repeat(depth);
  }

  private void assertFails(String sql, SqlState state) {
    assertThatThrownBy(() -> catalog.describe(sql))
        .isInstanceOfSatisfying(
            SqlError.class, error -> assertThat(error.state()).isEqualTo(state));
  }

  /// A shape is a start, what opens a level, the innermost part and what closes a level.
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT |(|1|)",
        "SELECT |NOT |true|",
        "SELECT |- |pi()|",
        "SELECT ||1| + 1",
        "SELECT ||1|::int",
        "SELECT |abs(|1|)",
        "SELECT |CASE WHEN true THEN |1| END",
        "SELECT |(SELECT |1|)",
        "|SELECT * FROM (|SELECT 1|) a",
        "|(|SELECT 1|)",
        "SELECT 1 FROM ||(SELECT 1)| CROSS JOIN (SELECT 1)",
        "||SELECT 1| UNION SELECT 1 EXCEPT SELECT 2",
        "|WITH a AS (|SELECT 1|) TABLE a"
      })
  void nestingIsBounded(String shape) {
    assertThat(catalog.describe(nested(shape, 190)).fields()).hasSize(1);
    assertFails(nested(shape, 401), SqlState.STATEMENT_TOO_COMPLEX);
    assertFails(nested(shape, 20_000), SqlState.STATEMENT_TOO_COMPLEX);
  }

  @Test
  void longListsAreNotNesting() {
    for (String query :
        List.of(
            "SELECT id FROM t WHERE " + list(10_000, " OR ", each -> "id = " + each),
            "SELECT id FROM t WHERE id IN (" + list(50_000, ", ", Integer::toString) + ")",
            list(5000, " UNION ALL ", each -> "SELECT " + each + " AS id"))) {
      assertThat(catalog.describe(query).fields())
          .containsExactly(new Field("id", SqlType.INTEGER));
    }
  }

  @Test
  void everyRowOfALongInsertIsChecked() {
    String rows = list(100_000, ", ", each -> "(" + each + ", 1, 'a', 2.5)");
    assertFails(
        "INSERT INTO o VALUES " + rows + ", ('x', 1, 'a', 2.5)",
        SqlState.INVALID_TEXT_REPRESENTATION);
  }

  @Test
  void shortTextCannotGrowWithoutBound() {
    assertFails(nested("SELECT |nullif(|1|, 2)", 60), SqlState.STATEMENT_TOO_COMPLEX);
    assertFails(
        "WITH a0 AS (SELECT 1 AS n), "
            + list(
                60,
                ", ",
                each -> "a%d AS (TABLE a%2$d UNION TABLE a%2$d)".formatted(each + 1, each))
            + " TABLE a60",
        SqlState.STATEMENT_TOO_COMPLEX);
    for (String number : List.of("1e999999999", "1e99999999999", "9".repeat(100_000))) {
      assertFails("SELECT " + number, SqlState.NUMERIC_VALUE_OUT_OF_RANGE);
    }
  }

  @Test
  void widthsAndNamesAreBounded() {
    assertThat(catalog.describe("SELECT " + list(1664, ", ", _ -> "1")).fields()).hasSize(1664);
    assertFails("SELECT " + list(1665, ", ", _ -> "1"), SqlState.TOO_MANY_COLUMNS);
    assertFails("SELECT 1 AS " + "a".repeat(256), SqlState.NAME_TOO_LONG);
  }
}
