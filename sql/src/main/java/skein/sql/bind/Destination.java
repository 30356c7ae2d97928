package skein.sql.bind;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.PlanNode;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Writes;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Name;

/// The table that a statement writes: its names, and how values become its rows.
final class Destination {
  private final Context context;
  private final Surroundings surroundings;
  private final Modification.Target written;
  private final Table table;

  Destination(Context context, Surroundings surroundings, Modification.Target written) {
    Name name = written.table();
    if (surroundings.relations().find(name) instanceof View) {
      throw SqlError.unsupported("writing to a view").at(name.at());
    }
    this.context = context;
    this.surroundings = surroundings;
    this.written = written;
    this.table = surroundings.relations().table(name);
    if (table.materialization() != null) {
      throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "cannot change materialized view \"%s\"", name)
          .at(name.at());
    }
  }

  Table table() {
    return table;
  }

  int width() {
    return table.columns().size();
  }

  Position at() {
    return written.table().at();
  }

  /// The stored rows, with their ids.
  Source scan() {
    return new Source(
        context.algebra.scanWithRowIds(table, names().tables().getFirst().name()),
        names(List.of(new Namespace.Slot(Column.SEGMENT_ID.name(), width()))));
  }

  /// The statement's names for a row that starts with the table's columns.
  Namespace names() {
    return names(List.of());
  }

  private Namespace names(List<Namespace.Slot> hidden) {
    Name alias = written.alias();
    return Namespace.of(
        alias == null
            ? new Namespace.Range(table.name().name(), table.name().schema(), slots(), hidden)
            : new Namespace.Range(alias.last(), null, slots(), hidden));
  }

  /// Another name for such a row.
  Namespace namedAs(String name) {
    return Namespace.of(new Namespace.Range(name, null, slots(), List.of()));
  }

  private List<Namespace.Slot> slots() {
    return Namespace.slots(Lists.transform(table.columns(), Column::name));
  }

  /// The table's columns, in rows that have them from `offset` on.
  List<RexNode> columnsAt(int offset) {
    return IntStream.range(0, width())
        .mapToObj(index -> Rex.input(offset + index, table.columns().get(index).type()))
        .toList();
  }

  List<RexNode> nulls() {
    return table.types().stream().map(type -> Rex.constant(null, type)).toList();
  }

  /// @param names empty for all columns
  List<Column> listed(List<Name> names) {
    return names.isEmpty()
        ? table.columns()
        : Relations.columns(table.columns(), names, table.name().name());
  }

  /// The columns that an INSERT's rows of `width` values go to.
  List<Column> filled(Modification.Filled filled, int width) {
    List<Column> columns = listed(filled.columns());
    if (width > columns.size()) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "INSERT has more expressions than target columns")
          .at(at());
    }
    if (width < filled.columns().size()) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "INSERT has more target columns than expressions")
          .at(filled.columns().get(width).at());
    }
    return columns.subList(0, width);
  }

  /// A value that was written for a column, which may be DEFAULT.
  RexNode value(Expression value, Column column, ExpressionBinder binder) {
    return value instanceof Expression.DefaultValue
        ? defaultOf(column)
        : context.coercions.assign(binder.whole(value), column);
  }

  /// The row of an INSERT of one list of values.
  List<RexNode> row(Modification.Filled filled, List<Expression> values, ExpressionBinder binder) {
    var given = new HashMap<Column, RexNode>();
    Streams.forEachPair(
        filled(filled, values.size()).stream(),
        values.stream(),
        (column, value) -> {
          if (!(value instanceof Expression.DefaultValue)) {
            given.put(column, value(value, column, binder));
          }
        });
    return complete(given, filled.overriding());
  }

  /// A whole row, in which the columns that are not `given` have their defaults.
  List<RexNode> complete(Map<Column, RexNode> given, Modification.Overriding overriding) {
    var row = new ArrayList<RexNode>();
    for (Column column : table.columns()) {
      RexNode value = given.get(column);
      row.add(value != null && takesValue(column, overriding) ? value : defaultOf(column));
    }
    return row;
  }

  private boolean takesValue(Column column, Modification.Overriding overriding) {
    if (column.identity() == Column.Identity.ALWAYS
        && overriding == Modification.Overriding.NEITHER) {
      throw SqlError.of(
              SqlState.GENERATED_ALWAYS,
              "cannot insert a non-DEFAULT value into column \"%s\"",
              column.name())
          .at(at())
          .hint("Use OVERRIDING SYSTEM VALUE to override.");
    }
    return column.identity() == null || overriding != Modification.Overriding.USER_VALUE;
  }

  private RexNode defaultOf(Column column) {
    String sql = column.defaultSql();
    if (sql == null) {
      return Rex.constant(null, column.type());
    }
    Operand value = context.alone("DEFAULT", surroundings).whole(StoredText.expression(sql));
    return context.coercions.assign(value, column);
  }

  /// Checks and stores the first columns of `rows`, and passes all columns on.
  ///
  /// @param onlyIf a boolean column without which a row is neither checked nor stored
  RelNode store(RelNode rows, @Nullable Integer onlyIf, PlanNode.Arbiters arbiters) {
    return Writes.store(checks().checkStored(rows, onlyIf), table, onlyIf, arbiters);
  }

  RowChecks checks() {
    return new RowChecks(context, surroundings, table);
  }
}
