package skein.sql.estimate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.plan.Generators;
import skein.core.plan.JoinKind;
import skein.core.plan.LoopKind;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.Phase;
import skein.core.value.Bytes;
import skein.core.value.PackedList;
import skein.sql.command.Environment;
import skein.sql.expression.Expressions;
import skein.sql.hint.Hints;
import skein.sql.logical.Node;
import skein.sql.logical.PartitionPruner;
import skein.sql.varying.Execution;

/// Estimates the rows of the nodes of one statement, and the values of their columns.
public final class Estimator {
  private static final double SERIES_ROWS = 1_000;

  /// Guesses about the arrays in a column, of which no statistics are kept.
  private static final double LIST_ROWS = 10;

  private static final double DISTINCT_ELEMENTS = 200;
  private static final double SUPPLIED_ROWS = 1_000;
  private static final double FILE_ROWS = 1_000_000;

  private final Environment environment;
  private final Execution constants;
  private final Hints hints;
  private final IdentityHashMap<Node, List<Table>> leaves = new IdentityHashMap<>();
  private final IdentityHashMap<Node, Double> rowCounts = new IdentityHashMap<>();
  private final IdentityHashMap<Node, Map<Integer, Profile>> profiles = new IdentityHashMap<>();
  private final IdentityHashMap<Node, StoredRows> stored = new IdentityHashMap<>();

  public Estimator(Environment environment, Execution constants, Hints hints) {
    this.hints = hints;
    this.environment = environment;
    this.constants = constants;
  }

  public Hints hints() {
    return hints;
  }

  /// The tables that the scan must read.
  public List<Table> leaves(Node.Scan scan) {
    return leaves.computeIfAbsent(
        scan, _ -> PartitionPruner.leaves(scan, environment.catalog(), constants));
  }

  /// At least 1, and for all segments together.
  public double rows(Node node) {
    Double rows = rowCounts.get(node);
    if (rows == null) {
      rows = Math.max(countRows(node), 1);
      rowCounts.put(node, rows);
    }
    return rows;
  }

  /// The rows before the node's own filter.
  public double unfilteredRows(Node node) {
    return switch (node) {
      case Node.Scan scan -> stored(scan).rows();
      case Node.Filter filter -> unfilteredRows(filter.input());
      case Node.Compute compute -> unfilteredRows(compute.input());
      default -> rows(node);
    };
  }

  public Profile profile(Node node, int column) {
    Map<Integer, Profile> known = profiles.computeIfAbsent(node, _ -> new HashMap<>());
    Profile profile = known.get(column);
    if (profile == null) {
      profile = deriveProfile(node, column);
      known.put(column, profile);
    }
    return profile;
  }

  /// For conditions on the rows of `node`.
  public Selectivity selectivity(Node node) {
    return selectivity(column -> profile(node, column));
  }

  public Selectivity selectivity(IntFunction<Profile> columns) {
    return new Selectivity(columns, constants);
  }

  /// For the scan's own conditions.
  public Selectivity storedSelectivity(Node.Scan scan) {
    return selectivity(column -> stored(scan).profile(scan.column(column)));
  }

  /// How many different combinations of values the columns have.
  public double groups(Node node, List<Integer> keys) {
    double combinations = 1;
    for (int key : keys) {
      combinations *= profile(node, key).distinct();
    }
    return Math.min(combinations, rows(node));
  }

  private double countRows(Node node) {
    return switch (node) {
      case Node.Scan scan ->
          hints.corrected(
              scan.alias(), stored(scan).rows() * storedSelectivity(scan).of(scan.conditions()));
      case Node.Values values -> values.rows().size();
      case Node.External external ->
          external.source() instanceof PlanNode.CsvScan ? FILE_ROWS : SUPPLIED_ROWS;
      case Node.Series series -> rows(series.input()) * length(series);
      case Node.Filter(var input, var conditions) ->
          rows(input) * selectivity(input).of(conditions);
      case Node.Compute compute -> rows(compute.input());
      case Node.Window window -> rows(window.input());
      case Node.Motion motion -> rows(motion.input());
      case Node.Join join -> join.rows();
      case Node.Aggregate(var input, var phase, var keys, _) -> {
        int copies = phase == Phase.PARTIAL ? environment.segmentCount() : 1;
        yield Math.min(groups(input, keys) * copies, rows(input));
      }
      case Node.Sort(var input, _, long offset, var count) ->
          Math.min(
              rows(input) - (double) offset, count == null ? Double.MAX_VALUE : (double) count);
      case Node.Union union ->
          union.branches().stream().mapToDouble(branch -> rows(branch.input())).sum();
      case Node.Write write -> rows(write.input());
      case Node.Loop loop ->
          rows(loop.body().input())
              + (loop.kind() == LoopKind.EACH_ROW ? 0 : rows(loop.input().input()));
      case Node.WorkingRows working -> working.rows();
      case Node.Retained retained -> rows(retained.input());
    };
  }

  private double length(Node.Series series) {
    double longest = 1;
    int first = 0;
    for (Generators.Generator generator : series.generators().each()) {
      List<Expr> arguments = series.arguments().subList(first, first + generator.argumentCount());
      first += arguments.size();
      longest =
          Math.max(
              longest,
              generator instanceof Generators.Range
                  ? rangeLength(arguments)
                  : listLength(arguments.getFirst()) / generator.types().size());
    }
    return longest;
  }

  private double rangeLength(List<Expr> arguments) {
    double length =
        (position(arguments.get(1)) - position(arguments.get(0))) / position(arguments.get(2));
    return Double.isFinite(length) ? length + 1 : SERIES_ROWS;
  }

  private double listLength(Expr list) {
    return list instanceof Expr.Constant constant
            && constants.resolveOrNull(constant.value()) instanceof Bytes known
        ? PackedList.of(known).size()
        : LIST_ROWS;
  }

  private double position(Expr expression) {
    return expression instanceof Expr.Constant(var value, var type)
        ? Profile.position(constants.resolveOrNull(value), type)
        : Double.NaN;
  }

  private Profile deriveProfile(Node node, int column) {
    return switch (node) {
      case Node.Scan scan ->
          filtered(storedSelectivity(scan), scan.conditions(), column, stored(scan).rows(), node);
      case Node.Filter(var input, var conditions) ->
          filtered(selectivity(input), conditions, column, rows(input), node);
      case Node.Compute(var input, var assignments) -> {
        for (Node.Assignment assignment : assignments) {
          if (assignment.id() == column) {
            yield selectivity(input).profile(assignment.value());
          }
        }
        yield profile(input, column);
      }
      case Node.Series series when series.ids().contains(column) ->
          Profile.of(
              Math.max(
                  length(series),
                  Math.min(
                      rows(series),
                      series.arguments().getFirst().type().kind().isBytes()
                          ? DISTINCT_ELEMENTS
                          : 0)));
      case Node.Window window when !window.input().columns().get(column) -> Profile.of(rows(node));
      case Node.Aggregate aggregate -> ofAggregate(aggregate, column);
      case Node.Join join when join.probe().columns().get(column) ->
          joined(join, join.probe(), JoinKind.RIGHT, column);
      case Node.Join join when join.build().columns().get(column) ->
          joined(join, join.build(), JoinKind.LEFT, column);
      case Node.Union union -> ofUnion(union, union.ids().indexOf(column));
      case Node.Join _, Node.Values _, Node.External _, Node.Loop _, Node.WorkingRows _ ->
          Profile.of(rows(node));
      case Node.Unary unary -> sampled(unary.input(), column, node);
    };
  }

  /// @param padding the kind of join that makes NULLs for `side`
  private Profile joined(Node.Join join, Node side, JoinKind padding, int column) {
    Profile profile = sampled(side, column, join);
    return join.kind() == padding || join.kind() == JoinKind.FULL ? profile.outerJoined() : profile;
  }

  private Profile sampled(Node input, int column, Node output) {
    return profile(input, column).sampled(rows(input), rows(output));
  }

  private Profile filtered(
      Selectivity input, List<Expr> conditions, int column, double inputRows, Node output) {
    var own = new ArrayList<Expr>();
    for (Expr condition : conditions) {
      ImmutableBitSet read = Expressions.columns(condition);
      if (read.get(column) && read.cardinality() == 1) {
        own.add(condition);
      }
    }
    double share = input.of(own);
    return input.columns().apply(column).narrowed(share).sampled(inputRows * share, rows(output));
  }

  private Profile ofAggregate(Node.Aggregate aggregate, int column) {
    Node input = aggregate.input();
    for (Node.Measure measure : aggregate.measures()) {
      if (measure.id() == column) {
        return ofMeasure(measure.call(), input, rows(aggregate));
      }
    }
    return profile(input, column);
  }

  /// Groups are taken to have between one row and twice the average.
  private Profile ofMeasure(AggregateCall call, Node input, double groups) {
    if (call.kind().family() != AggregateCall.Family.FOLD) {
      return Profile.of(groups);
    }
    double mostRows = 2 * rows(input) / groups;
    if (call.argument() == null || call.kind() == AggregateCall.Kind.COUNT) {
      return Profile.of(Math.min(groups, mostRows)).withRange(1, mostRows);
    }
    Profile term = selectivity(input).profile(call.argument());
    return switch (call.kind()) {
      case SUM, SUM_OF_COUNTS ->
          Profile.of(Math.min(groups, term.distinct() * mostRows))
              .withRange(term.min(), (term.min() + term.max()) / 2 * mostRows);
      default -> term.sampled(rows(input), groups);
    };
  }

  private Profile ofUnion(Node.Union union, int position) {
    double distinct = 0;
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (Node.Branch branch : union.branches()) {
      Profile part = profile(branch.input(), branch.ids().get(position));
      distinct += part.distinct();
      min = Math.min(min, part.min());
      max = Math.max(max, part.max());
    }
    return Profile.of(distinct).withRange(min, max);
  }

  private StoredRows stored(Node.Scan scan) {
    return stored.computeIfAbsent(
        scan,
        _ -> {
          var partitions = new ArrayList<TableStatistics>();
          for (Table leaf : leaves(scan)) {
            partitions.add(environment.statistics().apply(leaf.id()));
          }
          return new StoredRows(partitions);
        });
  }
}
