package skein.sql.bind;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.command.Field;
import skein.sql.parser.SqlText;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;
import skein.sql.syntax.Statement;

/// Binds the statements that add rows to a table: INSERT, COPY and uploads.
public final class WriteBinder {
  /// @param rows stores the rows and returns their number
  public record Write(Table target, RelNode rows) {}

  /// For what has no text, and so no position.
  private static final Position NOWHERE = new Position(1, 1);

  private final Context context;
  private final Surroundings surroundings;
  private final Map<String, Expression> defaults = new HashMap<>();

  WriteBinder(Context context, Surroundings surroundings) {
    this.context = context;
    this.surroundings = surroundings;
  }

  public Write insert(Statement.Insert insert) {
    Table table = target(insert.table());
    Query source = insert.source();
    if (source == null) {
      return store(table, context.algebra.oneRow(), List.of(), List.of());
    }
    Surroundings visible = surroundings;
    while (source instanceof Query.With with) {
      visible = WithClause.bind(with, context, visible);
      source = with.body();
    }
    if (source instanceof Query.Values(List<List<Expression>> written)) {
      // Each value is converted to its column's type by itself, not first to that of its
      // neighbours.
      List<Column> columns = filled(table, insert, written.getFirst().size());
      ExpressionBinder binder = context.alone("VALUES", visible);
      List<List<RexNode>> rows = written.stream().map(row -> row(row, columns, binder)).toList();
      RelNode values = context.algebra.values(Lists.transform(columns, Column::type), rows);
      return store(table, values, columns, Rex.inputs(values));
    }
    Draft draft = new QueryBinder(context, visible).draft(source);
    List<Column> columns = filled(table, insert, draft.outputs().size());
    return store(table, draft.rows(), columns, assign(draft.outputs(), columns));
  }

  /// A one-row INSERT, repeated for each row of `parameters`. The binder's placeholders must stand
  /// for the columns of that.
  ///
  /// @return null if the statement has a query, which might read what earlier rows have inserted
  public @Nullable Write batch(Statement.Insert insert, PlanNode.Supplied parameters) {
    if (!(insert.source() instanceof Query.Values(List<List<Expression>> rows))
        || rows.size() != 1
        || rows.getFirst().stream().anyMatch(SubqueryBinder::occursIn)) {
      return null;
    }
    Table table = target(insert.table());
    List<Column> columns = filled(table, insert, rows.getFirst().size());
    ExpressionBinder binder =
        context.over(
            "VALUES", surroundings, Namespace.EMPTY, context.algebra.external(parameters), null);
    List<RexNode> values = row(rows.getFirst(), columns, binder);
    return store(table, binder.stage().input(), columns, values);
  }

  public Write copy(Statement.Copy copy) {
    Table table = target(copy.table());
    List<Column> columns = listed(table, copy.columns());
    if (!copy.path().startsWith("/")) {
      throw SqlError.of(
              SqlState.INVALID_NAME, "COPY needs the absolute path of a file on the server")
          .at(copy.at());
    }
    var scan = new PlanNode.CsvScan(copy.path(), CopyOptions.of(copy, columns), columns);
    RelNode rows = context.algebra.external(scan);
    return store(table, rows, columns, Rex.inputs(rows));
  }

  /// @param source the name under which the coordinator supplies the rows
  public Write upload(List<String> tableName, List<Field> fields, QualifiedName source) {
    try {
      Table table = target(new Name(tableName, NOWHERE));
      List<Name> names = fields.stream().map(field -> Name.of(field.name(), NOWHERE)).toList();
      List<Column> columns = Relations.columns(table.columns(), names, table.name().name());
      RelNode rows =
          context.algebra.external(
              new PlanNode.Supplied(source, fields.stream().map(Field::type).toList()));
      var values = new ArrayList<Operand>();
      for (Column column : columns) {
        Operand sent = new Operand.Typed(Rex.input(rows, values.size()), NOWHERE);
        values.add(context.coercions.readIfText(sent, column.type()));
      }
      return store(table, rows, columns, assign(values, columns));
    } catch (SqlError error) {
      SqlError.Report report = error.report();
      throw SqlError.of(
          new SqlError.Report(
              report.state(), report.reason(), null, report.context(), report.hint()));
    }
  }

  private Table target(Name name) {
    if (surroundings.relations().find(name) instanceof View) {
      throw SqlError.unsupported("writing to a view").at(name.at());
    }
    return surroundings.relations().table(name);
  }

  private static List<Column> listed(Table table, List<Name> names) {
    return names.isEmpty()
        ? table.columns()
        : Relations.columns(table.columns(), names, table.name().name());
  }

  /// The columns that rows of `width` values go to.
  private static List<Column> filled(Table table, Statement.Insert insert, int width) {
    List<Column> columns = listed(table, insert.columns());
    if (width > columns.size()) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "INSERT has more expressions than target columns")
          .at(insert.table().at());
    }
    if (width < insert.columns().size()) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "INSERT has more target columns than expressions")
          .at(insert.columns().get(width).at());
    }
    return columns.subList(0, width);
  }

  private List<RexNode> row(List<Expression> row, List<Column> columns, ExpressionBinder binder) {
    var values = new ArrayList<RexNode>(row.size());
    for (Expression value : row) {
      Column column = columns.get(values.size());
      values.add(
          value instanceof Expression.DefaultValue
              ? defaultOf(column, binder)
              : context.coercions.assign(binder.whole(value), column));
    }
    return values;
  }

  private List<RexNode> assign(List<Operand> values, List<Column> columns) {
    return Streams.zip(values.stream(), columns.stream(), context.coercions::assign).toList();
  }

  private RexNode defaultOf(Column column, ExpressionBinder binder) {
    String sql = column.defaultSql();
    if (sql == null) {
      return Rex.constant(null, column.type());
    }
    Expression value = defaults.computeIfAbsent(sql, SqlText::expression);
    return context.coercions.assign(binder.whole(value), column);
  }

  /// @param values what `columns` get, as expressions over `rows`; the others get their defaults
  private Write store(Table table, RelNode rows, List<Column> columns, List<RexNode> values) {
    var given = new HashMap<Integer, RexNode>();
    columns.forEach(column -> given.put(column.id(), values.get(given.size())));
    ExpressionBinder binder = context.alone("DEFAULT", surroundings);
    var all = new ArrayList<RexNode>();
    for (Column column : table.columns()) {
      RexNode value = given.get(column.id());
      all.add(value != null ? value : defaultOf(column, binder));
    }
    return new Write(table, Algebra.insert(Draft.project(rows, all), table));
  }
}
