package skein.sql.logical;

import static java.util.Objects.requireNonNull;
import static skein.sql.algebra.Source.Stored.HIDDEN_COLUMNS;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.plan.Generators;
import skein.core.plan.JoinKind;
import skein.core.plan.LoopKind;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.JoinKey;
import skein.core.plan.PlanNode.Phase;
import skein.core.plan.Slice;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall;
import skein.core.value.Datum;
import skein.sql.expression.Expressions;
import skein.sql.varying.Varying;

/// An operator. Expressions, join keys and sort keys name columns by id. A node offers all the
/// columns that it can, and those that nothing reads are left out of the final plan.
public sealed interface Node {
  /// The ids of the columns on offer.
  ImmutableBitSet columns();

  default List<Node> inputs() {
    return switch (this) {
      case Unary unary -> List.of(unary.input());
      case Join join -> List.of(join.probe(), join.build());
      case Union union -> Lists.transform(union.branches(), Branch::input);
      case Loop loop -> List.of(loop.input().input(), loop.body().input());
      case Scan _, Values _, External _, WorkingRows _ -> List.of();
    };
  }

  /// A node with one input, whose columns it offers unless it says otherwise.
  sealed interface Unary extends Node {
    Node input();

    /// The columns of the input that this node itself reads.
    ImmutableBitSet reads();

    @Override
    default ImmutableBitSet columns() {
      return input().columns();
    }
  }

  /// Offers the table's columns and then the hidden ones, with consecutive ids.
  ///
  /// @param alias the name by which hints know it
  record Scan(Table table, String alias, int firstId, List<Expr> conditions) implements Node {
    @Override
    public ImmutableBitSet columns() {
      return ImmutableBitSet.range(
          firstId, firstId + table.columns().size() + HIDDEN_COLUMNS.size());
    }

    public Column column(int id) {
      int index = id - firstId;
      int hidden = index - table.columns().size();
      return hidden < 0 ? table.columns().get(index) : HIDDEN_COLUMNS.get(hidden);
    }

    /// The id here of the column that has `catalogId` in the table.
    public int idOf(int catalogId) {
      return firstId + table.indexOf(catalogId);
    }
  }

  record Values(List<Integer> ids, List<List<@Nullable Datum>> rows) implements Node {
    @Override
    public ImmutableBitSet columns() {
      return ImmutableBitSet.of(ids);
    }
  }

  record External(List<Integer> ids, PlanNode.External source) implements Node {
    @Override
    public ImmutableBitSet columns() {
      return ImmutableBitSet.of(ids);
    }
  }

  record Series(Node input, Generators generators, List<Expr> arguments, List<Integer> ids)
      implements Unary {
    @Override
    public ImmutableBitSet columns() {
      return input.columns().union(ImmutableBitSet.of(ids));
    }

    @Override
    public ImmutableBitSet reads() {
      return Expressions.columns(arguments);
    }
  }

  record Filter(Node input, List<Expr> conditions) implements Unary {
    @Override
    public ImmutableBitSet reads() {
      return Expressions.columns(conditions);
    }
  }

  record Assignment(int id, Expr value) {}

  record Compute(Node input, List<Assignment> assignments) implements Unary {
    @Override
    public ImmutableBitSet columns() {
      var columns = input.columns().rebuild();
      assignments.forEach(assignment -> columns.set(assignment.id()));
      return columns.build();
    }

    @Override
    public ImmutableBitSet reads() {
      return Expressions.columns(assignments.stream().map(Assignment::value).toList());
    }
  }

  /// @param test what a [JoinKind#MARK] tests of each match, or null for nothing
  record Mark(int id, @Nullable Expr test) {}

  /// @param rows the estimate on which the join order was chosen
  record Join(
      JoinKind kind,
      Node probe,
      Node build,
      List<JoinKey> keys,
      List<Expr> conditions,
      @Nullable Mark mark,
      double rows,
      PlanNode.@Nullable Merge merge)
      implements Node {
    @Override
    public ImmutableBitSet columns() {
      return switch (kind) {
        case INNER, LEFT, RIGHT, FULL -> probe.columns().union(build.columns());
        case LEFT_SEMI, LEFT_ANTI -> probe.columns();
        case RIGHT_SEMI, RIGHT_ANTI -> build.columns();
        case MARK, MARK_IN -> probe.columns().set(requireNonNull(mark).id());
      };
    }

    /// The conditions, and the mark's test.
    public List<Expr> expressions() {
      Expr test = mark == null ? null : mark.test();
      return test == null
          ? conditions
          : Stream.concat(conditions.stream(), Stream.of(test)).toList();
    }

    /// The columns of either input that the join itself reads.
    public ImmutableBitSet reads() {
      var reads = Expressions.columns(expressions()).rebuild();
      keys.forEach(key -> reads.set(key.probeColumn()).set(key.buildColumn()));
      PlanNode.Band band = merge == null ? null : merge.band();
      if (band != null) {
        Stream.<@Nullable Integer>of(band.buildColumn(), band.low(), band.high())
            .filter(Objects::nonNull)
            .forEach(reads::set);
      }
      return reads.build();
    }

    public Join withInputs(Node newProbe, Node newBuild) {
      return new Join(kind, newProbe, newBuild, keys, conditions, mark, rows, merge);
    }
  }

  record Measure(int id, AggregateCall call) {}

  /// The keys keep their ids.
  record Aggregate(Node input, Phase phase, List<Integer> keys, List<Measure> measures)
      implements Unary {
    @Override
    public ImmutableBitSet columns() {
      var columns = ImmutableBitSet.builder().addAll(keys);
      measures.forEach(measure -> columns.set(measure.id()));
      return columns.build();
    }

    @Override
    public ImmutableBitSet reads() {
      return Measures.columns(measures).union(ImmutableBitSet.of(keys));
    }
  }

  /// ORDER BY, OFFSET and LIMIT, any of which may be absent.
  record Sort(Node input, List<SortKey> keys, long offset, @Nullable Long count) implements Unary {
    @Override
    public ImmutableBitSet reads() {
      return ImmutableBitSet.of(keys.stream().map(SortKey::column).toList());
    }

    /// How many of the input's first rows matter, or null for all.
    public @Nullable Long end() {
      return count == null ? null : LongMath.saturatedAdd(offset, count);
    }

    public boolean dropsRows() {
      return offset > 0 || count != null;
    }
  }

  record WindowValue(int id, WindowCall call) {}

  /// As [PlanNode.Window].
  record Window(Node input, List<Integer> partition, List<SortKey> order, List<WindowValue> values)
      implements Unary {
    @Override
    public ImmutableBitSet columns() {
      return input
          .columns()
          .union(ImmutableBitSet.of(values.stream().map(WindowValue::id).toList()));
    }

    @Override
    public ImmutableBitSet reads() {
      var reads = ImmutableBitSet.builder().addAll(partition);
      order.forEach(key -> reads.set(key.column()));
      values.forEach(value -> reads.addAll(value.call().columns()));
      return reads.build();
    }
  }

  /// One input of a union, and which of its columns feeds each of the union's.
  record Branch(Node input, List<Integer> ids) {}

  record Union(List<Branch> branches, List<Integer> ids) implements Node {
    @Override
    public ImmutableBitSet columns() {
      return ImmutableBitSet.of(ids);
    }
  }

  /// As [PlanNode.Loop].
  record Loop(int loopId, LoopKind kind, Branch input, Branch body, List<Integer> ids)
      implements Node {
    @Override
    public ImmutableBitSet columns() {
      return ImmutableBitSet.of(ids);
    }

    public Loop withInputs(Node newInput, Node newBody) {
      return new Loop(
          loopId, kind, new Branch(newInput, input.ids()), new Branch(newBody, body.ids()), ids);
    }
  }

  /// @param ids one for each column of the loop's input
  /// @param rows the estimate for all rounds together
  record WorkingRows(int loopId, List<Integer> ids, double rows) implements Node {
    @Override
    public ImmutableBitSet columns() {
      return ImmutableBitSet.of(ids);
    }
  }

  /// As [PlanNode.Retained].
  record Retained(Node input, int loopId) implements Unary {
    @Override
    public ImmutableBitSet reads() {
      return ImmutableBitSet.of();
    }
  }

  /// A node that must see every row of its input, whatever becomes of them above it.
  sealed interface Write extends Unary {}

  /// Computes `test`, which is true or raises an error.
  record Check(Node input, Expr test) implements Write {
    @Override
    public ImmutableBitSet reads() {
      return Expressions.columns(test);
    }
  }

  /// As [PlanNode.Insert].
  ///
  /// @param ids the input's column for each of the target's
  record Insert(
      Node input,
      Table target,
      List<Integer> ids,
      @Nullable Integer onlyIf,
      PlanNode.Arbiters arbiters)
      implements Write {
    @Override
    public ImmutableBitSet reads() {
      return onlyIf == null ? ImmutableBitSet.of(ids) : ImmutableBitSet.of(ids).set(onlyIf);
    }
  }

  /// As [PlanNode.Claim].
  ///
  /// @param order the order in which each segment is to try its rows
  record Claim(Node input, Table target, int rowId, int tableId, List<SortKey> order, Terms terms)
      implements Write {
    public record Terms(
        PlanNode.Claim.Mode mode,
        PlanNode.Claim.Waiting waiting,
        boolean refusesRepeats,
        @Nullable Long limit) {}

    @Override
    public ImmutableBitSet reads() {
      return ImmutableBitSet.of(order.stream().map(SortKey::column).toList())
          .set(rowId)
          .set(tableId);
    }
  }

  /// Starts a new slice.
  ///
  /// @param senders where the input runs
  /// @param order the order of the input, which is to be kept; only for a gather
  record Motion(
      Node input, Varying<Slice.Placement> senders, Slice.Motion kind, List<SortKey> order)
      implements Unary {
    @Override
    public ImmutableBitSet reads() {
      return ImmutableBitSet.of(
          switch (kind) {
            case Slice.Motion.Redistribute(var keys) -> keys;
            case Slice.Motion.ToOwner(int rowId) -> List.of(rowId);
            default -> order.stream().map(SortKey::column).toList();
          });
    }
  }

  /// The rows of `input` that meet all of `conditions`.
  static Node filter(Node input, List<Expr> conditions) {
    if (conditions.isEmpty()) {
      return input;
    }
    if (conditions.contains(Expressions.FALSE) && !writes(input)) {
      return new Values(input.columns().asList(), List.of());
    }
    return switch (input) {
      case Scan scan ->
          new Scan(scan.table, scan.alias, scan.firstId, both(scan.conditions, conditions));
      case Filter filter -> new Filter(filter.input, both(filter.conditions, conditions));
      default -> new Filter(input, List.copyOf(conditions));
    };
  }

  private static boolean writes(Node node) {
    return node instanceof Write || node.inputs().stream().anyMatch(Node::writes);
  }

  private static List<Expr> both(List<Expr> first, List<Expr> second) {
    var all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}
