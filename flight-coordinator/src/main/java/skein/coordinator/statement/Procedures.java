package skein.coordinator.statement;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.coordinator.system.SystemViews;
import skein.core.catalog.QualifiedName;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.value.Datum;
import skein.sql.command.Command;

/// The procedures in the schema `skein`, which CALL runs.
final class Procedures {
  private Procedures() {}

  static void call(Scope scope, Command.Call call) {
    QualifiedName name = call.procedure();
    List<Expr.Constant> arguments = call.arguments();
    if (isBuiltIn(name, "run_tiering") && arguments.isEmpty()) {
      Tiers.catchUp(scope);
    } else if (isBuiltIn(name, "cancel_query")
        && arguments.size() == 1
        && arguments.getFirst().type().kind().isInteger()) {
      cancel(scope, arguments.getFirst().value());
    } else {
      String types =
          arguments.stream()
              .map(argument -> argument.type().toString())
              .collect(Collectors.joining(", "));
      throw SqlError.of(SqlState.UNDEFINED_FUNCTION, "procedure %s(%s) does not exist", name, types)
          .hint("The procedures are skein.run_tiering() and skein.cancel_query(bigint).");
    }
  }

  private static boolean isBuiltIn(QualifiedName name, String procedure) {
    return name.equals(new QualifiedName(SystemViews.SCHEMA, procedure));
  }

  private static void cancel(Scope scope, @Nullable Datum id) {
    if (id == null || !scope.services().activity().cancel(id.asLong())) {
      throw SqlError.of(SqlState.UNDEFINED_OBJECT, "query %s is not running", id)
          .hint("skein.queries lists the statements that run on this coordinator.");
    }
  }
}
