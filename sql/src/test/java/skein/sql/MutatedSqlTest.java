package skein.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Whatever the text, the outcome is a description or an error that blames the text.
class MutatedSqlTest {
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|[\\w$.]+|::|\\S");
  private static final int ROUNDS = Integer.getInteger("rounds", 20_000);

  @Test
  void noMutationOfAStatementBreaksTheCompiler() {
    List<List<String>> corpus =
        Stream.of("as-postgres.txt", "unsupported.txt")
            .flatMap(resource -> DialectTest.lines(resource).stream())
            .filter(line -> !line.startsWith(" "))
            .map(sql -> TOKEN.matcher(sql).results().map(MatchResult::group).toList())
            .toList();
    var catalog = TestCatalog.withSchema();
    var random = new Random(1);
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String sql = mutate(pick(corpus, random), pick(corpus, random), random);
      try {
        catalog.describe(sql);
        if (sql.matches("(CREATE|DROP|ALTER|ANALYZE|INSERT|UPDATE|DELETE|MERGE) .*")) {
          catalog.compile(sql);
        }
        accepted++;
      } catch (SqlError error) {
        assertThat(error.state()).as(sql).isNotEqualTo(SqlState.INTERNAL_ERROR);
      } catch (RuntimeException | AssertionError failure) {
        fail(sql, failure);
      }
    }
    assertThat(accepted).as("mutants that got through the binder").isGreaterThan(ROUNDS / 50);
  }

  private static <T> T pick(List<T> list, Random random) {
    return list.get(random.nextInt(list.size()));
  }

  /// Replaces up to two tokens with up to three of the same statement or of another.
  private static String mutate(List<String> statement, List<String> other, Random random) {
    List<String> donor = random.nextBoolean() ? statement : other;
    var tokens = new ArrayList<>(statement);
    int at = random.nextInt(tokens.size() + 1);
    int from = random.nextInt(donor.size());
    tokens.subList(at, Math.min(tokens.size(), at + random.nextInt(3))).clear();
    tokens.addAll(at, donor.subList(from, Math.min(donor.size(), from + random.nextInt(4))));
    return String.join(" ", tokens);
  }
}
