package skein.sql.define;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.text.ValueText;
import skein.sql.command.Environment;
import skein.sql.parser.SqlText;
import skein.sql.parser.StoredSql;
import skein.sql.syntax.Expression;

/// Keeps a stored expression from meaning another moment to a session in another time zone.
final class Moments {
  private static final Pattern DATED = Pattern.compile("(?s).*\\d{4}.*");

  private Moments() {}

  /// Adds the session's offset to each quoted literal that is read as a `timestamptz`. Such a
  /// literal is known by its effect: with another offset the expression binds to something else,
  /// and with the session's own to the same.
  static String pin(
      String sql, Environment environment, BiFunction<Expression, Environment, RexNode> bind) {
    ZoneId zone = environment.settings().zone();
    Function<String, @Nullable RexNode> meaning =
        text -> unlessInvalid(() -> bind.apply(SqlText.expression(text), environment));
    var pinned = new HashMap<Expression, String>();
    for (Expression node : StoredSql.nodes(SqlText.expression(sql)).toList()) {
      if (node instanceof Expression.StringLiteral(var text, _)
          && DATED.matcher(text.value()).matches()) {
        Datum moment =
            unlessInvalid(() -> ValueText.parse(SqlType.TIMESTAMPTZ, text.value(), zone));
        if (moment != null && readsAsMoment(sql, node, moment, meaning)) {
          pinned.put(node, literal(moment, zone));
        }
      }
    }
    return StoredSql.replace(sql, pinned);
  }

  /// Only a `timestamptz` is the same however its moment is spelt.
  private static boolean readsAsMoment(
      String sql, Expression node, Datum moment, Function<String, @Nullable RexNode> meaning) {
    RexNode meant = meaning.apply(sql);
    return Stream.of(ZoneOffset.ofHours(-14), ZoneOffset.ofHours(14))
        .map(offset -> meaning.apply(StoredSql.replace(sql, Map.of(node, literal(moment, offset)))))
        .allMatch(respelt -> Objects.equals(respelt, meant));
  }

  private static String literal(Datum moment, ZoneId zone) {
    return StoredSql.literal(ValueText.format(SqlType.TIMESTAMPTZ, moment, zone));
  }

  private static <T> @Nullable T unlessInvalid(Supplier<T> value) {
    try {
      return value.get();
    } catch (SqlError _) {
      return null;
    }
  }
}
