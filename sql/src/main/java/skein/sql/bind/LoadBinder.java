package skein.sql.bind;

import java.util.HashMap;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Writes;
import skein.sql.command.Field;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;
import skein.sql.syntax.Statement;

/// Binds the inserts whose rows come from outside the statement: COPY, uploads and batches.
public final class LoadBinder {
  /// For what has no text, and so no position.
  private static final Position NOWHERE = new Position(1, 1);

  private final Context context;
  private final Surroundings surroundings;

  LoadBinder(Context context, Surroundings surroundings) {
    this.context = context;
    this.surroundings = surroundings;
  }

  /// A one-row INSERT, repeated for each row of `parameters`. The binder's placeholders must stand
  /// for the columns of that.
  ///
  /// @return null for any other statement, and for one that might read what earlier rows have
  ///   inserted
  public @Nullable BoundProgram batch(Statement statement, PlanNode.Supplied parameters) {
    if (!(statement instanceof Statement.Change(Modification.Insert insert))
        || !(insert.source() instanceof Query.Values(List<List<Expression>> rows))
        || rows.size() != 1
        || rows.getFirst().stream()
            .anyMatch(value -> RoutineCalls.mayGiveSubquery(value, surroundings.relations()))
        || insert.onConflict() != null
        || !insert.returning().isEmpty()) {
      return null;
    }
    var destination = new Destination(context, surroundings, insert.target());
    ExpressionBinder binder =
        context.over(
            "VALUES", surroundings, Namespace.EMPTY, context.algebra.external(parameters), null);
    List<RexNode> row = destination.row(insert.filled(), rows.getFirst(), binder);
    return store(destination, Draft.project(binder.stage().input(), row), "INSERT");
  }

  public BoundProgram copy(Statement.Copy copy) {
    Destination destination = destination(copy.table());
    List<Column> columns = destination.listed(copy.columns());
    if (!copy.path().startsWith("/")) {
      throw SqlError.of(
              SqlState.INVALID_NAME, "COPY needs the absolute path of a file on the server")
          .at(copy.at());
    }
    var scan = new PlanNode.CsvScan(copy.path(), CopyOptions.of(copy, columns), columns);
    return load(destination, context.algebra.external(scan), columns, "COPY FROM");
  }

  /// @param source the name under which the coordinator supplies the rows
  public BoundProgram upload(List<String> tableName, List<Field> fields, QualifiedName source) {
    try {
      Destination destination = destination(new Name(tableName, NOWHERE));
      Table table = destination.table();
      List<Name> names = fields.stream().map(field -> Name.of(field.name(), NOWHERE)).toList();
      List<Column> columns = Relations.columns(table.columns(), names, table.name().name());
      var supplied = new PlanNode.Supplied(source, fields.stream().map(Field::type).toList());
      return load(destination, context.algebra.external(supplied), columns, "INSERT");
    } catch (SqlError error) {
      SqlError.Report report = error.report();
      throw SqlError.of(
          new SqlError.Report(
              report.state(), report.reason(), null, report.context(), report.hint()));
    }
  }

  private Destination destination(Name table) {
    return new Destination(context, surroundings, new Modification.Target(table, null));
  }

  /// As PostgreSQL's COPY does, a load may give values to any identity column.
  private BoundProgram load(
      Destination destination, RelNode rows, List<Column> columns, String verb) {
    var given = new HashMap<Column, RexNode>();
    for (Column column : columns) {
      Operand sent = new Operand.Typed(Rex.input(rows, given.size()), NOWHERE);
      given.put(
          column,
          context.coercions.assign(context.coercions.readIfText(sent, column.type()), column));
    }
    List<RexNode> row = destination.complete(given, Modification.Overriding.SYSTEM_VALUE);
    return store(destination, Draft.project(rows, row), verb);
  }

  private BoundProgram store(Destination destination, RelNode rows, String verb) {
    context.effects.write(destination.table(), verb);
    return context.effects.program(
        List.of(), Writes.count(destination.store(rows, null, PlanNode.Arbiters.NONE)));
  }
}
