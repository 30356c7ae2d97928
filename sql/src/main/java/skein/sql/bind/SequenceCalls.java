package skein.sql.bind;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.SequenceFunctions;
import skein.sql.algebra.Rex;
import skein.sql.parser.StoredSql;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;

/// Finds the sequences that calls name. A name is looked up when the statement is bound, so it must
/// be a constant.
record SequenceCalls(Context context, ExpressionBinder expressions) {
  /// The arguments of `nextval`, `currval` or `setval`, with the sequence itself for its name.
  List<Operand> arguments(String function, Expression.FunctionCall call) {
    if (call.arguments().isEmpty()) {
      return List.of();
    }
    Expression named = call.arguments().getFirst();
    while (named instanceof Expression.Conversion cast && cast.type().name().equals("regclass")) {
      named = cast.operand();
    }
    String name = text(named, function);
    Datum definition = null;
    if (name != null) {
      Sequence sequence = sequence(name, named.at());
      if (!function.equals("currval")
          && context.environment.settings().modes().isReadOnly()
          && !Catalog.isTemporary(sequence.name().schema())) {
        throw SqlError.of(
                SqlState.READ_ONLY_SQL_TRANSACTION,
                "cannot execute %s() in a read-only transaction",
                function)
            .at(call.at());
      }
      definition = SequenceFunctions.definition(sequence);
    }
    var arguments = new ArrayList<Operand>();
    arguments.add(new Operand.Typed(Rex.constant(definition, SqlType.TEXT), named.at()));
    arguments.addAll(expressions.bindAll(call.arguments().subList(1, call.arguments().size())));
    return arguments;
  }

  /// `pg_get_serial_sequence(table, column)`.
  RexNode serialSequence(Expression.FunctionCall call) {
    List<Expression> arguments = call.arguments();
    String function = CallBinder.name(call);
    if (arguments.size() != 2) {
      throw CallBinder.unresolved(function, expressions.bindAll(arguments), false, call.at());
    }
    String tableName = text(arguments.getFirst(), function);
    String columnName = text(arguments.getLast(), function);
    if (tableName == null || columnName == null) {
      return Rex.constant(null, SqlType.TEXT);
    }
    Table table = expressions.scope().relations().table(StoredSql.name(tableName, call.at()));
    int index =
        Relations.columnIndex(table.columns(), Name.of(columnName, call.at()), table.name().name());
    var owner = new Sequence.Owner(table.id(), table.columns().get(index).id());
    for (Sequence sequence :
        Iterables.filter(context.environment.catalog().relations(), Sequence.class)) {
      if (owner.equals(sequence.owner())) {
        return Rex.constant(Datum.of(StoredSql.quote(sequence.name())), SqlType.TEXT);
      }
    }
    return Rex.constant(null, SqlType.TEXT);
  }

  private @Nullable String text(Expression argument, String function) {
    RexNode text = context.coercions.argument(expressions.bind(argument), SqlType.TEXT, function);
    Datum value = context.evaluate(text, "the name given to " + function, argument.at()).value();
    return value == null ? null : value.toString();
  }

  private Sequence sequence(String text, Position at) {
    Relations relations = expressions.scope().relations();
    Name name = StoredSql.name(text, at);
    return switch (relations.find(name)) {
      case Sequence sequence -> sequence;
      case null -> throw relations.missing("relation", name);
      default ->
          throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a sequence", name.last())
              .at(at);
    };
  }
}
