package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Routine;
import skein.sql.parser.StoredSql;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;

/// In the stored text of a default or a check, a user's function goes by its id, as in
/// `pg_function."17"(x)`. So no renaming, search path or later overload changes what is called.
public final class PinnedCalls {
  private static final String SCHEMA = "pg_function";

  private PinnedCalls() {}

  /// @param calls those of `sql`, with the functions that they mean
  public static String pin(String sql, Map<Expression.FunctionCall, Routine> calls) {
    return StoredSql.replace(
        sql, Maps.transformValues(calls, routine -> SCHEMA + ".\"" + routine.id() + "\""));
  }

  /// The text with the present names of its functions.
  public static String shown(String sql, Catalog catalog) {
    return StoredSql.replace(
        sql,
        Maps.transformValues(
            idsByCall(sql),
            id ->
                StoredSql.quote(
                    catalog.shown(((Routine) requireNonNull(catalog.entry(id))).name()))));
  }

  public static Collection<Long> idsIn(@Nullable String sql) {
    return sql == null ? List.of() : idsByCall(sql).values();
  }

  static @Nullable Long idIn(Name function) {
    return function.parts().size() == 2 && function.parts().getFirst().equals(SCHEMA)
        ? Longs.tryParse(function.last())
        : null;
  }

  private static Map<Expression, Long> idsByCall(String sql) {
    var ids = new HashMap<Expression, Long>();
    // Most texts need not be parsed.
    if (sql.contains(SCHEMA)) {
      for (Expression node : StoredSql.nodes(StoredText.expression(sql)).toList()) {
        if (node instanceof Expression.FunctionCall call) {
          Stream.ofNullable(idIn(call.name())).forEach(id -> ids.put(call, id));
        }
      }
    }
    return ids;
  }
}
