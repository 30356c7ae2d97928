package skein.sql.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.PackedList;
import skein.engine.function.ArraySearches;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.RowFunctions;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.syntax.Expression;
import skein.sql.syntax.FromItem;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;

/// The columns that SEARCH and CYCLE add to a recursive query: the sequence, the mark and the path.
/// The recursive term hands on those of the row that it read, and they are then advanced.
///
/// @param own the names of the query's own columns
record Traversal(Query.CommonTable table, List<String> own, Context context) {
  /// Fails if a query that turns out not to name itself has either clause.
  static void refuse(Query.CommonTable table) {
    if (table.search() != null || table.cycle() != null) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "WITH query is not recursive").at(table.name().at());
    }
  }

  private List<Name> added() {
    var added = new ArrayList<Name>();
    if (table.search() != null) {
      added.add(table.search().sequence());
    }
    if (table.cycle() != null) {
      added.addAll(List.of(table.cycle().mark(), table.cycle().path()));
    }
    return added;
  }

  List<String> names() {
    var names = new ArrayList<>(own);
    for (Name name : added()) {
      if (names.contains(name.last())) {
        throw SqlError.of(
                SqlState.SYNTAX_ERROR,
                "column name \"%s\" already used in WITH query column list",
                name)
            .at(name.at());
      }
      names.add(name.last());
    }
    return names;
  }

  /// The recursive term, with the added columns of the row that it reads.
  Query carrying(Query term) {
    if (added().isEmpty()) {
      return term;
    }
    if (!(term instanceof Query.Select select)) {
      throw SqlError.of(
              SqlState.SYNTAX_ERROR,
              "with a SEARCH or CYCLE clause, the right side of the UNION must be a SELECT")
          .at(table.name().at());
    }
    String alias =
        select.from().stream()
            .flatMap(this::aliases)
            .findFirst()
            .orElseThrow(
                () ->
                    SqlError.unsupported("SEARCH or CYCLE with a recursive reference in a subquery")
                        .at(select.at()));
    var items = new ArrayList<>(select.items());
    for (Query.SelectItem item : items) {
      if (item instanceof Query.Star(var name, Position at)
          && (name == null || name.last().equals(alias))) {
        throw SqlError.unsupported("SEARCH or CYCLE with * over the recursive reference").at(at);
      }
    }
    for (Name name : added()) {
      items.add(
          new Query.Output(
              new Expression.ColumnName(new Name(List.of(alias, name.last()), name.at())), null));
    }
    return new Query.Select(
        select.isDistinct(),
        select.distinctOn(),
        items,
        select.from(),
        select.where(),
        select.groupBy(),
        select.having(),
        select.windows(),
        select.at());
  }

  private Stream<String> aliases(FromItem item) {
    return switch (item) {
      case FromItem.Named(Name name, var alias)
          when !name.isQualified() && name.last().equals(table.name().last()) ->
          Stream.of((alias == null ? name : alias.name()).last());
      case FromItem.Join join -> Stream.concat(aliases(join.left()), aliases(join.right()));
      default -> Stream.empty();
    };
  }

  /// Appends the columns to the rows of the non-recursive term.
  RelNode begin(RelNode rows) {
    List<RexNode> columns = Rex.inputs(rows);
    if (table.search() != null) {
      columns.add(sequence(table.search(), rows, Rex.constant(Bytes.EMPTY, SqlType.BYTEA)));
    }
    if (table.cycle() != null) {
      columns.add(marks(table.cycle()).getLast());
      columns.add(
          call(
              "array_append",
              Rex.constant(PackedList.EMPTY, SqlType.TEXT.array()),
              row(table.cycle(), rows)));
    }
    return Draft.project(rows, columns);
  }

  /// @param rows those of [#carrying]
  RelNode advance(RelNode rows) {
    List<RexNode> columns = Rex.inputs(rows);
    if (table.search() != null) {
      columns.set(own.size(), sequence(table.search(), rows, columns.get(own.size())));
    }
    Query.Cycle cycle = table.cycle();
    if (cycle == null) {
      return Draft.project(rows, columns);
    }
    RexNode path = columns.removeLast();
    RexNode mark = columns.removeLast();
    List<RexNode> marks = marks(cycle);
    RexNode row = row(cycle, rows);
    RexNode isRepeated = call(ArraySearches.EQUALS_ANY, row, path);
    columns.add(ExpressionBinder.firstTrue(List.of(isRepeated), marks));
    columns.add(call("array_append", path, row));
    RexNode goesOn = Rex.compare(Expr.Comparison.NOT_EQUAL, mark, marks.getFirst());
    return Draft.project(Algebra.filter(rows, goesOn, Set.of()), columns);
  }

  private RexNode sequence(Query.Search search, RelNode rows, RexNode parent) {
    var arguments = new ArrayList<>(List.of(parent, search.isDepthFirst() ? Rex.TRUE : Rex.FALSE));
    arguments.addAll(fields(search.by(), rows));
    if (arguments.stream().anyMatch(each -> Rex.type(each).kind().isArray())) {
      throw SqlError.unsupported("SEARCH by an array").at(search.by().getFirst().at());
    }
    return Rex.call(FunctionCatalog.overload(RowFunctions.SEARCH_KEY), arguments, SqlType.BYTEA);
  }

  private RexNode row(Query.Cycle cycle, RelNode rows) {
    return ExpressionBinder.rowText(fields(cycle.by(), rows));
  }

  private RexNode call(String function, RexNode first, RexNode second) {
    Position at = table.name().at();
    return constants()
        .calls()
        .declared(
            function, List.of(new Operand.Typed(first, at), new Operand.Typed(second, at)), at);
  }

  private List<RexNode> marks(Query.Cycle cycle) {
    return context.coercions.unify(constants().bindAll(List.of(cycle.on(), cycle.off())), "CYCLE");
  }

  private ExpressionBinder constants() {
    return context.alone("CYCLE", Surroundings.of(new Relations(context.environment)));
  }

  private List<RexNode> fields(List<Name> by, RelNode rows) {
    var fields = new ArrayList<RexNode>();
    for (Name name : by) {
      int column = own.indexOf(name.last());
      if (column < 0) {
        throw SqlError.of(
                SqlState.SYNTAX_ERROR, "column \"%s\" not in WITH query column list", name)
            .at(name.at());
      }
      fields.add(Rex.input(rows, column));
    }
    return fields;
  }
}
