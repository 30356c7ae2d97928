package skein.clients.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.clients.shell.Script.Statement;

class ScriptTest {
  @Test
  void cutsAtSemicolonsAndCountsLines() {
    var script = Script.parse("SELECT 1; SELECT 2;;\n-- a; comment\n\nSELECT\n3");
    assertThat(script.statements())
        .containsExactly(
            new Statement("SELECT 1", 1),
            new Statement("SELECT 2", 1),
            new Statement("SELECT\n3", 4));
    assertThat(script.finished()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ';', 'it''s;'",
        "SELECT '\\'",
        "SELECT date'\\'",
        "SELECT E'\\';', e'''\\';'",
        "SELECT 1 AS \"a;\"\"b\"",
        "SELECT $$;$$, $tag$ $$; $tag$",
        "SELECT a$b$, $1",
        "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END",
        "SELECT /* ; /* ; */ ; */ 1",
        "SELECT -- it's;\n 1"
      })
  void keepsQuotesAndCommentsWhole(String sql) {
    var script = Script.parse(sql + "; SELECT 2; -- done");
    assertThat(script.statements()).extracting(Statement::sql).containsExactly(sql, "SELECT 2");
    assertThat(script.finished()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT 'a;", "SELECT E'a;\\", "SELECT $$;", "/* a; b", "SELECT \";"})
  void passesOnWhatIsLeftOpen(String sql) {
    assertThat(Script.parse(sql)).isEqualTo(new Script(List.of(new Statement(sql, 1)), false));
  }
}
