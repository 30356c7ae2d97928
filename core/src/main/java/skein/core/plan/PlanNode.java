package skein.core.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// An operator in a slice. Columns are named by their position in the input.
public sealed interface PlanNode {
  /// The types of the output columns.
  List<SqlType> types();

  default List<PlanNode> inputs() {
    return List.of();
  }

  /// This node and all below it, each before its inputs. A node's position here identifies it in
  /// [NodeMetrics].
  default List<PlanNode> preorder() {
    var nodes = new ArrayList<PlanNode>(List.of(this));
    inputs().forEach(input -> nodes.addAll(input.preorder()));
    return nodes;
  }

  /// A node with one input, whose columns it returns unless it says otherwise.
  sealed interface Unary extends PlanNode {
    PlanNode input();

    @Override
    default List<SqlType> types() {
      return input().types();
    }

    @Override
    default List<PlanNode> inputs() {
      return List.of(input());
    }
  }

  /// A node whose rows come from the process that hosts the slice.
  sealed interface External extends PlanNode {}

  /// Reads the rows that this segment holds of a table.
  ///
  /// @param leafIds the tables, or the partitions left after pruning, that hold the rows
  /// @param columns the columns to read; the components after it name them by position
  record Scan(
      QualifiedName table,
      List<Long> leafIds,
      boolean replicated,
      List<Column> columns,
      @Nullable Expr filter,
      List<RuntimeFilter> runtimeFilters,
      List<Integer> outputs,
      @Nullable IndexSearch search)
      implements PlanNode {
    @Override
    public List<SqlType> types() {
      return outputs.stream().map(output -> columns.get(output).type()).toList();
    }
  }

  /// Ties a build key of a [Join] to the [Scan] columns, anywhere below its probe side in the same
  /// slice, whose rows are of no use unless their value is among the build keys.
  ///
  /// @param column in a join, a position in its keys; in a scan, a position in its columns
  record RuntimeFilter(int id, int column) {}

  record Values(List<SqlType> types, List<List<@Nullable Datum>> rows) implements PlanNode {}

  /// Repeats each input row for every row of some set-returning functions, and appends their
  /// columns.
  ///
  /// @param arguments those of each generator in turn
  record Series(PlanNode input, Generators generators, List<Expr> arguments) implements Unary {
    @Override
    public List<SqlType> types() {
      return Stream.concat(input.types().stream(), generators.types().stream()).toList();
    }
  }

  record Filter(PlanNode input, Expr condition) implements Unary {}

  record Project(PlanNode input, List<Expr> expressions) implements Unary {
    @Override
    public List<SqlType> types() {
      return expressions.stream().map(Expr::type).toList();
    }
  }

  /// Two columns that are held alike and must be equal.
  record JoinKey(int probeColumn, int buildColumn, boolean nullsEqual) {}

  /// Makes a join sort its rows instead of hashing them.
  record Merge(@Nullable Band band) {
    public Merge renumbered(IntUnaryOperator probe, IntUnaryOperator build) {
      return band == null
          ? this
          : new Merge(
              new Band(
                  build.applyAsInt(band.buildColumn()),
                  band.low() == null ? null : probe.applyAsInt(band.low()),
                  band.high() == null ? null : probe.applyAsInt(band.high())));
    }
  }

  /// No pair matches unless the build column is from the probe column `low` to the probe column
  /// `high`, either of which may be absent. It only spares work: the join's condition still
  /// decides.
  record Band(int buildColumn, @Nullable Integer low, @Nullable Integer high) {}

  /// A merge join, a hash join or, without keys, a nested loop. The build side runs to its end
  /// before anything below the probe side starts. Conditions and `outputs` number the probe columns
  /// first, then the build columns, then the mark.
  ///
  /// @param condition what a match must satisfy besides equal keys
  /// @param markCondition for [JoinKind#MARK]; null means true
  record Join(
      JoinKind kind,
      PlanNode probe,
      PlanNode build,
      List<JoinKey> keys,
      @Nullable Expr condition,
      @Nullable Expr markCondition,
      List<RuntimeFilter> runtimeFilters,
      List<Integer> outputs,
      @Nullable Merge merge)
      implements PlanNode {
    @Override
    public List<SqlType> types() {
      var all = new ArrayList<>(probe.types());
      all.addAll(build.types());
      all.add(SqlType.BOOLEAN);
      return outputs.stream().map(all::get).toList();
    }

    @Override
    public List<PlanNode> inputs() {
      return List.of(probe, build);
    }
  }

  enum Phase {
    SINGLE,
    /// May return a group more than once.
    PARTIAL,
    /// Its calls are the mergers of a partial aggregate's.
    FINAL
  }

  /// Returns the keys and then the calls. Without keys it always returns one row.
  record Aggregate(PlanNode input, Phase phase, List<Integer> keys, List<AggregateCall> calls)
      implements Unary {
    @Override
    public List<SqlType> types() {
      return Stream.concat(
              keys.stream().map(input.types()::get), calls.stream().map(AggregateCall::type))
          .toList();
    }
  }

  /// Its order lasts through the filters, projections and limits above it.
  ///
  /// @param limit how many of the first rows are wanted, or null for all
  record Sort(PlanNode input, List<SortKey> keys, @Nullable Long limit) implements Unary {}

  /// Appends a column for each call. It sorts its input itself, and returns the rows in any order.
  record Window(
      PlanNode input, List<Integer> partition, List<SortKey> order, List<WindowCall> calls)
      implements Unary {
    @Override
    public List<SqlType> types() {
      return Stream.concat(input.types().stream(), calls.stream().map(WindowCall::type)).toList();
    }
  }

  record Limit(PlanNode input, long offset, @Nullable Long count) implements Unary {}

  record UnionAll(List<PlanNode> inputs) implements PlanNode {
    @Override
    public List<SqlType> types() {
      return inputs.getFirst().types();
    }
  }

  /// Runs `body` in rounds, all in one process. Whatever in the body does not come from
  /// [WorkingRows] is [Retained].
  record Loop(int loopId, LoopKind kind, PlanNode input, PlanNode body) implements PlanNode {
    @Override
    public List<SqlType> types() {
      return body.types();
    }

    @Override
    public List<PlanNode> inputs() {
      return List.of(input, body);
    }
  }

  /// The rows of the present round of a [Loop] above.
  ///
  /// @param columns positions in the loop's input
  record WorkingRows(int loopId, List<Integer> columns, List<SqlType> types) implements PlanNode {}

  /// Computed before a [Loop] above starts, and kept for all its rounds. A join that builds on it
  /// keeps its hash table instead.
  record Retained(PlanNode input, int loopId) implements Unary {}

  /// A node that changes or locks stored rows, and passes on its input rows as they are. Each is
  /// already on the segment that it concerns.
  sealed interface Write extends Unary {
    Table target();

    /// The topmost table above the target and all its partitions, for routing rows and checking
    /// bounds.
    List<Table> family();

    /// False if it only locks them.
    default boolean changesRows() {
      return !(this instanceof Claim claim) || claim.mode() == Claim.Mode.DELETE;
    }
  }

  /// Stores the first columns of its input, which are those of `target`. Unique keys are checked
  /// when the input has ended.
  ///
  /// @param onlyIf a boolean column, without which being true a row is passed on but not stored
  record Insert(
      PlanNode input, Table target, List<Table> family, @Nullable Integer onlyIf, Arbiters arbiters)
      implements Write {
    public Insert(PlanNode input, Table target, List<Table> family) {
      this(input, target, family, null, Arbiters.NONE);
    }
  }

  /// The unique keys of an ON CONFLICT clause. On these, a duplicate that the snapshot does not
  /// show is a write conflict rather than a violation.
  ///
  /// @param keys each as its column ids
  /// @param dropsRepeats whether a row that repeats a key of an earlier input row is dropped;
  ///   otherwise it is error 21000
  record Arbiters(List<List<Integer>> keys, boolean dropsRepeats) {
    public static final Arbiters NONE = new Arbiters(List.of(), false);
  }

  /// Locks or deletes stored rows, and passes on those that it has won. A row whose id is NULL
  /// passes untouched.
  ///
  /// @param rowId the column that holds [Column#ROW_ID]
  /// @param tableId the column that holds [Column#TABLE_ID]
  /// @param refusesRepeats whether deleting a row twice is error 21000; otherwise the repeat is
  ///   dropped
  /// @param limit stop after winning this many rows; null for no limit
  record Claim(
      PlanNode input,
      Table target,
      List<Table> family,
      int rowId,
      int tableId,
      Mode mode,
      Waiting waiting,
      boolean refusesRepeats,
      @Nullable Long limit)
      implements Write {
    public enum Mode {
      SHARE,
      EXCLUSIVE,
      DELETE
    }

    /// What happens to a row that another transaction holds.
    public enum Waiting {
      WAIT,
      NOWAIT,
      SKIP_LOCKED
    }
  }

  /// The receiving end of the motion of another slice.
  ///
  /// @param mergeKeys the order in which each sender's rows arrive and are to be merged; empty for
  ///   none
  record Receive(int sliceId, List<SqlType> types, List<SortKey> mergeKeys) implements External {}

  /// Parses a file on the server. The instances of the slice share the file out among themselves.
  record CsvScan(String path, CsvOptions options, List<Column> columns) implements External {
    @Override
    public List<SqlType> types() {
      return columns.stream().map(Column::type).toList();
    }
  }

  /// Rows that the coordinator supplies: a system view, or a client's upload.
  record Supplied(QualifiedName name, List<SqlType> types) implements External {}
}
