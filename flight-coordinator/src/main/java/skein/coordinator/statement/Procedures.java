package skein.coordinator.statement;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.coordinator.session.Activity;
import skein.coordinator.session.Session;
import skein.coordinator.system.SystemViews;
import skein.coordinator.transaction.Block;
import skein.coordinator.transaction.Blocks;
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
    } else if (isBuiltIn(name, "cancel_query") && isOneId(arguments)) {
      cancel(scope, arguments.getFirst().value());
    } else if (isBuiltIn(name, "cancel_transaction") && isOneId(arguments)) {
      cancelTransaction(scope, arguments.getFirst().value());
    } else {
      String types =
          arguments.stream()
              .map(argument -> argument.type().toString())
              .collect(Collectors.joining(", "));
      throw SqlError.of(SqlState.UNDEFINED_FUNCTION, "procedure %s(%s) does not exist", name, types)
          .hint(
              "The procedures are skein.run_tiering(), skein.cancel_query(bigint) and skein.cancel_transaction(bigint).");
    }
  }

  private static boolean isBuiltIn(QualifiedName name, String procedure) {
    return name.equals(new QualifiedName(SystemViews.SCHEMA, procedure));
  }

  private static boolean isOneId(List<Expr.Constant> arguments) {
    return arguments.size() == 1 && arguments.getFirst().type().kind().isInteger();
  }

  private static void cancelTransaction(Scope scope, @Nullable Datum sessionId) {
    // Two blocks that cancelled each other would each wait for the other's statement to end.
    scope.checkOutsideBlock("skein.cancel_transaction()");
    Blocks blocks = scope.services().blocks();
    Session session =
        blocks.list().stream()
            .map(Block::session)
            .filter(each -> sessionId != null && each.id() == sessionId.asLong())
            .findFirst()
            .orElseThrow(
                () ->
                    SqlError.of(
                            SqlState.UNDEFINED_OBJECT,
                            "session %s is not in a transaction",
                            sessionId)
                        .hint("skein.transactions lists those that are open on this coordinator."));
    scope.services().activity().cancelAll(session, Activity.cancelledByUser());
    blocks.abandon(
        session, SqlError.of(SqlState.QUERY_CANCELED, "canceling transaction due to user request"));
  }

  private static void cancel(Scope scope, @Nullable Datum id) {
    if (id == null || !scope.services().activity().cancel(id.asLong())) {
      throw SqlError.of(SqlState.UNDEFINED_OBJECT, "query %s is not running", id)
          .hint("skein.queries lists the statements that run on this coordinator.");
    }
  }
}
