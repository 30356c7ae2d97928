package skein.sql.algebra;

import com.google.common.collect.ImmutableSet;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.plan.Generators;
import skein.core.plan.PlanNode;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;

/// Makes the relations of one statement. Columns are named by position, and all are nullable to
/// Calcite.
///
/// A subquery refers to the row of the filter, projection, join or grouping that holds it through a
/// variable from [#newVariable]. That node lists the variable among its `variables`.
public final class Algebra {
  /// `count(*)`.
  public static final AggregateCall COUNT_ROWS = Grouping.COUNT_ROWS;

  /// Calcite's builders must neither simplify nor consult metadata: both are slow.
  private static final RelBuilderFactory PLAIN_BUILDER =
      RelBuilder.proto(
          Contexts.of(
              RelBuilder.Config.DEFAULT
                  .withSimplify(false)
                  .withSimplifyValues(false)
                  .withSimplifyLimit(false)
                  .withAggregateUnique(true)
                  .withPruneInputOfAggregate(false)));

  private static final HepProgram NO_RULES = HepProgram.builder().build();

  private final RelOptCluster cluster = RelOptCluster.create(new HepPlanner(NO_RULES), Rex.BUILDER);

  public Algebra() {
    cluster.setMetadataQuerySupplier(NoMetadata::new);
  }

  /// A builder for Calcite's rules to use.
  public static RelBuilder builder(RelOptCluster cluster) {
    return PLAIN_BUILDER.create(cluster, null);
  }

  public CorrelationId newVariable() {
    return cluster.createCorrel();
  }

  /// The table's columns, followed by `gp_segment_id`.
  public RelNode scan(Table table) {
    return scan(table, table.name().name());
  }

  /// @param alias the name by which hints know it
  public RelNode scan(Table table, String alias) {
    return scan(table, alias, List.of(Column.SEGMENT_ID));
  }

  /// The table's columns, followed by `gp_segment_id`, [Column#ROW_ID] and [Column#TABLE_ID].
  public RelNode scanWithRowIds(Table table, String alias) {
    return scan(table, alias, Source.Stored.HIDDEN_COLUMNS);
  }

  private RelNode scan(Table table, String alias, List<Column> hidden) {
    var types = new ArrayList<>(table.types());
    hidden.forEach(column -> types.add(column.type()));
    return new Source(cluster, new Source.Stored(table, alias), types);
  }

  /// The rows of a [PlanNode.CsvScan] or a [PlanNode.Supplied].
  public RelNode external(PlanNode.External node) {
    return new Source(cluster, new Source.Outside(node), node.types());
  }

  /// One row without columns: the input of a SELECT without FROM.
  public RelNode oneRow() {
    return constantRows(List.of(), List.of(List.of()));
  }

  /// @param rows expressions of the given types that read no input; they may be volatile, and may
  ///   hold subqueries and refer to enclosing queries
  public RelNode values(List<SqlType> types, List<List<RexNode>> rows) {
    var parts = new ArrayList<RelNode>();
    int runStart = 0;
    for (int index = 0; index < rows.size(); index++) {
      if (!rows.get(index).stream().allMatch(Algebra::isStable)) {
        if (runStart < index) {
          parts.add(constantRows(types, rows.subList(runStart, index)));
        }
        parts.add(project(oneRow(), rows.get(index), Set.of()));
        runStart = index + 1;
      }
    }
    if (runStart < rows.size() || parts.isEmpty()) {
      parts.add(constantRows(types, rows.subList(runStart, rows.size())));
    }
    return parts.size() == 1 ? parts.getFirst() : union(parts, true);
  }

  /// Repeats each row of `input` for every row of some set-returning functions, and appends their
  /// columns.
  public static RelNode series(
      RelNode input, Generators generators, List<RexNode> arguments, Set<CorrelationId> variables) {
    List<RexNode> columns = Rex.inputs(input);
    int width = columns.size();
    columns.addAll(arguments);
    RelNode series = new Series(project(input, columns, variables), generators);
    List<RexNode> outputs = Rex.inputs(series);
    outputs.subList(width, width + arguments.size()).clear();
    return project(series, outputs, Set.of());
  }

  /// The rows of `input`, and one more of NULLs.
  public static RelNode withRowOfNulls(RelNode input) {
    List<SqlType> types = Types.columns(input);
    List<RexNode> nulls = types.stream().<RexNode>map(type -> Rex.constant(null, type)).toList();
    return union(
        List.of(input, new Source(input.getCluster(), new Source.Rows(List.of(nulls)), types)),
        true);
  }

  public static RelNode filter(RelNode input, RexNode condition, Set<CorrelationId> variables) {
    return LogicalFilter.create(input, condition, ImmutableSet.copyOf(variables));
  }

  public static RelNode project(
      RelNode input, List<RexNode> expressions, Set<CorrelationId> variables) {
    return new LogicalProject(
        input.getCluster(),
        input.getCluster().traitSet(),
        List.of(),
        input,
        expressions.stream().map(Rex::nullable).toList(),
        Types.row(expressions.stream().map(Rex::type).toList()),
        variables);
  }

  /// The left columns, then the right ones. The condition and its variables see both.
  public static RelNode join(
      JoinRelType type,
      RelNode left,
      RelNode right,
      RexNode condition,
      Set<CorrelationId> variables) {
    return LogicalJoin.create(left, right, List.of(), condition, variables, type);
  }

  /// An INNER or LEFT join whose right side refers to the left row as `variable`. It has no
  /// condition: make that a filter on `right`.
  public static RelNode lateral(
      JoinRelType type, RelNode left, RelNode right, CorrelationId variable) {
    ImmutableBitSet used = RelOptUtil.correlationColumns(variable, right);
    return used.isEmpty()
        ? join(type, left, right, Rex.TRUE, Set.of())
        : LogicalCorrelate.create(left, right, List.of(), variable, used, type);
  }

  /// The keys, then the aggregations. Without keys there is always one row.
  public static RelNode aggregate(
      RelNode input,
      List<RexNode> keys,
      List<Aggregation> aggregations,
      Set<CorrelationId> variables) {
    return new Grouping(keys, aggregations).over(input, variables);
  }

  /// The position of `value` among `columns`, to which it is added unless they hold it for sure.
  public static int column(List<RexNode> columns, RexNode value) {
    int index = columns.indexOf(value);
    if (index >= 0 && RexUtil.isDeterministic(value)) {
      return index;
    }
    columns.add(value);
    return columns.size() - 1;
  }

  /// The input must have a column.
  public static RelNode distinct(RelNode input) {
    var all = ImmutableBitSet.range(input.getRowType().getFieldCount());
    return LogicalAggregate.create(input, List.of(), all, null, List.of());
  }

  /// ORDER BY, OFFSET and LIMIT, any of which may be absent.
  public static RelNode sort(RelNode input, List<SortKey> keys, long offset, @Nullable Long count) {
    var order = new LinkedHashMap<Integer, RelFieldCollation>();
    for (SortKey key : keys) {
      order.putIfAbsent(
          key.column(),
          new RelFieldCollation(
              key.column(),
              key.descending() ? Direction.DESCENDING : Direction.ASCENDING,
              key.nullsFirst() ? NullDirection.FIRST : NullDirection.LAST));
    }
    if (order.isEmpty() && offset == 0 && count == null) {
      return input;
    }
    return LogicalSort.create(
        input,
        RelCollations.of(List.copyOf(order.values())),
        offset == 0 ? null : rowCount(offset),
        count == null ? null : rowCount(count));
  }

  /// `OFFSET 0`, which keeps an enclosing query's conditions from being tested before `input` has
  /// joined its tables. A correlated relation has to be taken apart, and gets none.
  public static RelNode fence(RelNode input) {
    return RelOptUtil.getVariablesUsed(input).isEmpty()
        ? LogicalSort.create(input, RelCollations.EMPTY, rowCount(0), null)
        : input;
  }

  public static List<SortKey> order(Sort sort) {
    return sort.getCollation().getFieldCollations().stream()
        .map(
            key ->
                new SortKey(
                    key.getFieldIndex(),
                    key.direction.isDescending(),
                    key.nullDirection == NullDirection.FIRST))
        .toList();
  }

  /// The inputs of a set operation have equal column types.
  public static RelNode union(List<RelNode> inputs, boolean all) {
    return LogicalUnion.create(inputs, all);
  }

  public static RelNode intersect(RelNode left, RelNode right, boolean all) {
    return LogicalIntersect.create(List.of(left, right), all);
  }

  public static RelNode except(RelNode left, RelNode right, boolean all) {
    return LogicalMinus.create(List.of(left, right), all);
  }

  /// Stores `input`, which has the columns of `target`, and returns the number of rows. The target
  /// need not be in the catalog yet.
  public static RelNode insert(RelNode input, Table target) {
    return Writes.count(Writes.store(input, target, null, PlanNode.Arbiters.NONE));
  }

  private RelNode constantRows(List<SqlType> types, List<List<RexNode>> rows) {
    return new Source(cluster, new Source.Rows(List.copyOf(rows)), types);
  }

  private static RexNode rowCount(long rows) {
    return Rex.BUILDER.makeBigintLiteral(BigDecimal.valueOf(rows));
  }

  private static boolean isStable(RexNode expression) {
    return switch (expression) {
      case RexLiteral _ -> true;
      case RexSubQuery _ -> false;
      case RexCall call ->
          call.op.isDeterministic() && call.operands.stream().allMatch(Algebra::isStable);
      default -> false;
    };
  }
}
