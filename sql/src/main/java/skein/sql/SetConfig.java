package skein.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.sql.bind.Binder;
import skein.sql.command.Command;
import skein.sql.command.Field;
import skein.sql.settings.Setting;
import skein.sql.settings.Variable;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;

/// Binds `SELECT set_config(name, value, is_local), ...`, which is SET with parameters.
final class SetConfig {
  private static final String NAME = "set_config";
  private static final List<SqlType> TYPES = List.of(SqlType.TEXT, SqlType.TEXT, SqlType.BOOLEAN);

  private SetConfig() {}

  static boolean isAllOf(Query query) {
    return query instanceof Query.Select select
        && !select.items().isEmpty()
        && select.items().stream().allMatch(item -> call(item) != null)
        && select.equals(
            new Query.Select(
                false,
                List.of(),
                select.items(),
                List.of(),
                null,
                null,
                null,
                List.of(),
                select.at()));
  }

  private static Expression.@Nullable FunctionCall call(Query.SelectItem item) {
    return item instanceof Query.Output(Expression.FunctionCall call, _)
            && List.of(NAME, "pg_catalog." + NAME).contains(call.name().toString())
            && call.isPlain()
            && call.arguments().size() == TYPES.size()
        ? call
        : null;
  }

  static BoundStatement bind(Query.Select select, Binder binder) {
    var fields = new ArrayList<Field>();
    var calls = new ArrayList<List<@Nullable Datum>>();
    for (Query.SelectItem item : select.items()) {
      fields.add(new Field(requireNonNullElse(((Query.Output) item).alias(), NAME), SqlType.TEXT));
      var arguments = new ArrayList<@Nullable Datum>();
      for (Expression argument : requireNonNull(call(item)).arguments()) {
        var parameter = new Column(0, NAME, TYPES.get(arguments.size()), false, null);
        arguments.add(binder.constant(argument, parameter, NAME));
      }
      calls.add(arguments);
    }
    return new BoundStatement.Answering(
        fields, environment -> compile(calls, environment.settings(), select.at()));
  }

  private static Command compile(
      List<List<@Nullable Datum>> calls, Settings before, SqlError.Position at) {
    var changes = new ArrayList<Command.Configure>();
    var results = new ArrayList<String>();
    for (List<@Nullable Datum> arguments : calls) {
      Datum name = arguments.get(0);
      Datum isLocal = arguments.get(2);
      if (name == null) {
        throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "SET requires parameter name");
      }
      Variable variable = Variable.named(Name.of(name.toString(), at));
      if (!(variable.assign(
              values(variable, arguments.get(1)), isLocal != null && isLocal.asBoolean())
          instanceof Command.Configure change)) {
        throw SqlError.unsupported("set_config of " + variable.label())
            .hint("Use SET TRANSACTION.");
      }
      changes.add(change);
      results.add(variable.show(change.change().apply(before)));
    }
    return new Command.SetConfig(changes, results);
  }

  private static List<String> values(Variable variable, @Nullable Datum value) {
    if (value == null) {
      return List.of();
    }
    String text = value.toString();
    return variable == Setting.SEARCH_PATH && !text.isBlank()
        ? QualifiedName.splitList(text)
        : List.of(text);
  }
}
