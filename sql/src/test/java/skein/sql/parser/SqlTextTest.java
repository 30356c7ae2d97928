package skein.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import skein.core.error.SqlError;
import skein.sql.syntax.Expression;

class SqlTextTest {
  private static String string(String literal) {
    return ((Expression.StringLiteral) SqlText.expression(literal)).text().value();
  }

  private static void assertFails(ThrowingCallable parse, String message) {
    assertThatThrownBy(parse).isInstanceOf(SqlError.class).hasMessageStartingWith(message);
  }

  @Test
  void stringsHaveTheirValues() {
    assertThat(string("'it''s \\n'")).isEqualTo("it's \\n");
    assertThat(string("''")).isEmpty();
    assertThat(string("'a'\n  'b'")).isEqualTo("ab");
    assertThat(string("E'\\t\\\\\\'''\\q$1'")).isEqualTo("\t\\''q$1");
    assertThat(string("E'\\303\\xA9 \\u00e9 \\uD83D\\uDE42 \\U0001F642'")).isEqualTo("é é 🙂 🙂");
    assertThat(string("$é$ 🙂 $$ '; $é$")).isEqualTo(" 🙂 $$ '; ");
  }

  @ParameterizedTest
  @CsvSource({"1_000, 1000", "0x1F, 31", "0o17, 15", "0b101, 5", "1.50, 1.50", "- -7, 7"})
  void numbersHaveTheirValues(String literal, BigDecimal value) {
    assertThat(((Expression.NumberLiteral) SqlText.expression(literal)).number().value())
        .isEqualTo(value);
  }

  @Test
  void errorsSayWhere() {
    assertFails(
        () -> SqlText.statement("SELECT '🙂',\n  /* a\n b */ $$\n$$ FROM FROM t"),
        "[42601] syntax error at or near \"FROM\" (line 4, column 9)");
    assertFails(
        () -> SqlText.statement("SELECT 1 +"),
        "[42601] syntax error at end of input (line 1, column 11)");
    assertFails(
        () -> SqlText.statement("SELECT 1, 2, 3, 4, 5,B'01'"),
        "[0A000] a bit string is not supported (line 1, column 22)");
  }

  @Test
  void scriptsSplitOnlyAtRealSemicolons() {
    assertThat(SqlText.script("; SELECT ';' AS \";\";; -- ;\n SELECT /* ; */ $$;$$"))
        .extracting(SqlText.Parsed::displayText)
        .containsExactly("SELECT ';' AS \";\"", "SELECT /* ; */ $$;$$");
    assertThat(SqlText.script(" -- nothing")).isEmpty();
    assertFails(() -> SqlText.statement("SELECT 1; SELECT 2"), "[42601]");
    assertFails(() -> SqlText.statement(";"), "[42601]");
  }

  @Test
  void placeholdersAreCounted() {
    assertThat(SqlText.statement("SELECT ?, '?', a=? -- ?").parameterCount()).isEqualTo(2);
    assertThat(SqlText.statement("SELECT $3, $1, $3").parameterCount()).isEqualTo(3);
    assertFails(() -> SqlText.statement("SELECT $1, ?"), "[42601]");
    assertFails(() -> SqlText.statement("SELECT $99999999999"), "[42P02]");
  }

  @Test
  void secretsAreNeverEchoed() {
    String create = "CREATE TABLESPACE cold LOCATION 's3://bucket' WITH (secret_key = ";
    assertThat(SqlText.statement(create + "'hunter2')").displayText())
        .isEqualTo("CREATE TABLESPACE cold ...");
    for (String rest : List.of("'a' 'hunter2')", "'hunter2", "a hunter2)", "1hunter2)")) {
      assertThatThrownBy(() -> SqlText.statement(create + rest))
          .isInstanceOf(SqlError.class)
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void everyKeywordCanBeALabel() {
    for (int type = SqlParser.ALL; type <= SqlParser.ZONE; type++) {
      String word = SqlParser.VOCABULARY.getSymbolicName(type);
      assertThat(((Expression.ColumnName) SqlText.expression("t." + word)).name().last())
          .isEqualToIgnoringCase(word);
    }
  }
}
