package skein.sql;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.StringJoiner;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.sql.command.Description;
import skein.sql.command.Parameter;

/// Holds the parser and the binder to what PostgreSQL makes of the same statements.
class DialectTest {
  private final TestCatalog catalog = TestCatalog.withSchema();

  static List<String> lines(String resource) {
    return TestCatalog.resource(resource)
        .lines()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .toList();
  }

  @Test
  void typesNamesAndErrorsAreThoseOfPostgres() {
    var softly = new SoftAssertions();
    for (List<String> pair : Lists.partition(lines("as-postgres.txt"), 2)) {
      check(pair.getFirst(), pair.getLast().strip(), softly);
    }
    softly.assertAll();
  }

  @Test
  void validSqlThatIsNotSupportedSaysSo() {
    var softly = new SoftAssertions();
    lines("unsupported.txt").forEach(sql -> check(sql, "0A000", softly));
    softly.assertAll();
  }

  private void check(String sql, String expected, SoftAssertions softly) {
    try {
      softly.assertThat(summary(sql)).as(sql).isEqualTo(expected);
    } catch (SqlError error) {
      softly
          .assertThat(error.state().code())
          .as("%s: %s", sql, error.getMessage())
          .isEqualTo(expected);
    }
  }

  private String summary(String sql) {
    Description description = catalog.describe(sql);
    if (sql.matches("(CREATE|DROP|ALTER|ANALYZE) .*")) {
      SqlCompiler.compile(
          SqlCompiler.parse(sql),
          Lists.transform(description.parameterTypes(), type -> new Parameter(null, type)),
          catalog.environment());
    }
    var parts = new StringJoiner(", ").setEmptyValue("ok");
    List<SqlType> parameters = description.parameterTypes();
    for (int index = 0; index < parameters.size(); index++) {
      parts.add("$" + (index + 1) + " " + parameters.get(index).kind().sqlName());
    }
    description
        .fields()
        .forEach(field -> parts.add(field.name() + " " + field.type().kind().sqlName()));
    return parts.toString();
  }
}
