package skein.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.plan.IndexSearch;
import skein.core.plan.NodeMetrics;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.plan.Slice.Motion;
import skein.core.plan.Slice.Placement;
import skein.core.plan.SliceMetrics;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.engine.fragment.Fragment;
import skein.engine.fragment.FragmentHost;
import skein.engine.fragment.WriteSink;
import skein.engine.hash.DistributionHash;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.text.ValueText;
import skein.engine.vector.Batch;
import skein.sql.SqlCompiler;
import skein.sql.TestCatalog;
import skein.sql.command.Command;
import skein.sql.command.Environment;

/// Runs plans on the real engine, with the segments' rows in memory and one slice after another.
final class SimulatedCluster {
  private static final int COORDINATOR = -1;

  private record Shelf(long tableId, int segment) {}

  private record Mailbox(int sliceId, int receiver) {}

  private final TestCatalog catalog = new TestCatalog();
  private final int segmentCount;
  private final int shardCount;
  private final Map<Shelf, List<List<Datum>>> stored = new HashMap<>();
  private LongFunction<TableStatistics> statistics = _ -> TableStatistics.EMPTY;
  private int turn;

  SimulatedCluster(int segmentCount) {
    this.segmentCount = segmentCount;
    this.shardCount = segmentCount * 4;
  }

  void define(String script) {
    catalog.run(script);
  }

  void useStatistics(Function<Table, TableStatistics> byTable) {
    var known = new HashMap<Long, TableStatistics>();
    statistics =
        id -> known.computeIfAbsent(id, _ -> byTable.apply((Table) catalog().relation(id)));
  }

  Environment environment() {
    Environment base = catalog.environment();
    return new Environment(
        base.catalog(),
        base.settings(),
        base.systemViews(),
        statistics,
        segmentCount,
        shardCount,
        base.newIds(),
        base.nowMicros());
  }

  Command compile(String sql) {
    return SqlCompiler.compile(SqlCompiler.parse(sql), List.of(), environment());
  }

  /// The rows as text, with their cells separated by " | ".
  List<String> run(String sql) {
    return run(compile(sql));
  }

  List<String> run(Command command) {
    if (command instanceof Command.Explain explain) {
      var run = new Run(explain.statement().plan());
      if (explain.analyze()) {
        run.rows();
      }
      return explain.printer().lines(run.metrics);
    }
    QueryPlan plan = ((Command.Planned) command).plan();
    List<SqlType> types = plan.slices().getFirst().root().types();
    return new Run(plan).rows().stream().map(row -> format(row, types)).toList();
  }

  private static String format(List<Datum> row, List<SqlType> types) {
    var cells = new StringJoiner(" | ");
    for (int column = 0; column < row.size(); column++) {
      Datum value = row.get(column);
      cells.add(
          value == null ? "NULL" : ValueText.format(types.get(column), value, ZoneOffset.UTC));
    }
    return cells.toString();
  }

  private Catalog catalog() {
    return catalog.environment().catalog();
  }

  private int segmentOf(List<Datum> row, List<SqlType> types, List<Integer> keys) {
    int shard =
        DistributionHash.shard(
            Lists.transform(keys, types::get), Lists.transform(keys, row::get), shardCount);
    return shard % segmentCount;
  }

  /// Lets through no more rows than an index must.
  private static boolean finds(IndexSearch search, Table table, List<Datum> row) {
    return switch (search) {
      case IndexSearch.Lookup(var index, var ranges) -> {
        List<Datum> key =
            Lists.transform(index.columns(), column -> row.get(table.indexOf(column.id())));
        yield ranges.stream().anyMatch(range -> isIn(range, index, key));
      }
      case IndexSearch.AllOf(var parts) -> parts.stream().allMatch(part -> finds(part, table, row));
      case IndexSearch.AnyOf(var parts) -> parts.stream().anyMatch(part -> finds(part, table, row));
      case IndexSearch.JoinKeys _ -> throw new AssertionError("the engine fills in a join's keys");
    };
  }

  private static boolean isIn(IndexSearch.Range range, IndexSearch.Key index, List<Datum> key) {
    int next = range.prefix().size();
    assertThat(!index.hashed() || next == key.size()).as("a whole key for a hash index").isTrue();
    if (!key.subList(0, next).equals(range.prefix())) {
      return false;
    }
    if (range.low() == null && range.high() == null) {
      return true;
    }
    TypeKind kind = index.columns().get(next).type().kind();
    Datum value = key.get(next);
    return value != null
        && (range.low() == null || ValueOrder.compare(kind, value, range.low()) >= 0)
        && (range.high() == null || ValueOrder.compare(kind, value, range.high()) <= 0);
  }

  private static BatchSink into(Consumer<List<Datum>> rows) {
    return () ->
        batch -> {
          Batch copy = batch.copy();
          IntStream.range(0, copy.rowCount()).forEach(row -> rows.accept(copy.row(row)));
          return true;
        };
  }

  private record StoredGroup(Table table, Batch rows) implements RowGroup {
    @Override
    public int rowCount() {
      return rows.rowCount();
    }

    @Override
    public Bounds bounds(Column column) {
      return null;
    }

    @Override
    public Block read(Column column) {
      return Block.of(rows.column(table.indexOf(column.id())), rowCount());
    }
  }

  private final class Run {
    private final QueryPlan plan;
    private final List<SliceMetrics> metrics = new ArrayList<>();

    /// For each receiver, the rows of each sender.
    private final Map<Mailbox, List<List<List<Datum>>>> mail = new HashMap<>();

    Run(QueryPlan plan) {
      this.plan = plan;
    }

    List<List<Datum>> rows() {
      run(plan.slices().getFirst(), List.of(COORDINATOR));
      return mail.get(new Mailbox(0, COORDINATOR)).getFirst();
    }

    private void run(Slice slice, List<Integer> receivers) {
      List<Integer> instances =
          switch (slice.placement()) {
            case Placement.Coordinator _ -> List.of(COORDINATOR);
            case Placement.OneSegment(int shard) -> List.of(shard % segmentCount);
            case Placement.AllSegments _ -> IntStream.range(0, segmentCount).boxed().toList();
          };
      for (PlanNode node : slice.root().preorder()) {
        if (node instanceof PlanNode.Receive receive) {
          run(plan.slices().get(receive.sliceId()), instances);
        }
      }
      for (int instance : instances) {
        var rows = new ArrayList<List<Datum>>();
        try (var memory = new MemoryBudget(1 << 30).openAccount()) {
          var context = new QueryContext(Settings.DEFAULT, 0, 1, memory, new Cancellation());
          List<NodeMetrics> nodes =
              Fragment.run(slice.root(), new Host(instance), context, into(rows::add));
          metrics.add(new SliceMetrics(slice.id(), nodes, rows.size()));
        }
        send(slice, rows, receivers);
      }
    }

    private void send(Slice slice, List<List<Datum>> rows, List<Integer> receivers) {
      Map<Integer, List<List<Datum>>> shares =
          slice.motion() instanceof Motion.Redistribute(var keys)
              ? rows.stream()
                  .collect(
                      Collectors.groupingBy(
                          row ->
                              keys.isEmpty()
                                  ? turn++ % segmentCount
                                  : segmentOf(row, slice.root().types(), keys)))
              : receivers.stream().collect(Collectors.toMap(receiver -> receiver, _ -> rows));
      for (int receiver : receivers) {
        mail.computeIfAbsent(new Mailbox(slice.id(), receiver), _ -> new ArrayList<>())
            .add(shares.getOrDefault(receiver, List.of()));
      }
    }

    private final class Host implements FragmentHost {
      private final int segment;

      Host(int segment) {
        this.segment = segment;
      }

      @Override
      public int segmentId() {
        return segment;
      }

      @Override
      public List<RowGroup> rowGroups(PlanNode.Scan scan, IndexSearch search) {
        var groups = new ArrayList<RowGroup>();
        for (long leafId : scan.leafIds()) {
          var table = (Table) catalog().relation(leafId);
          List<List<Datum>> rows = stored.get(new Shelf(leafId, segment));
          if (rows != null) {
            List<List<Datum>> found =
                rows.stream().filter(row -> search == null || finds(search, table, row)).toList();
            if (!found.isEmpty()) {
              groups.add(new StoredGroup(table, Batch.ofRows(table.types(), found)));
            }
          }
        }
        return groups;
      }

      @Override
      public List<BatchSource> open(PlanNode.External node) {
        var receive = (PlanNode.Receive) node;
        List<List<List<Datum>>> senders = mail.get(new Mailbox(receive.sliceId(), segment));
        if (receive.mergeKeys().isEmpty()) {
          senders = List.of(senders.stream().flatMap(List::stream).toList());
        }
        return senders.stream()
            .map(rows -> BatchSource.of(List.of(Batch.ofRows(node.types(), rows))))
            .toList();
      }

      /// A partitioned table is filled through its partitions.
      @Override
      public WriteSink write(PlanNode.Write insert, BatchSink downstream) {
        Table table = insert.target();
        BatchSink store =
            into(
                row -> {
                  if (table.distribution() instanceof Distribution.Hashed(var ids)) {
                    assertThat(segmentOf(row, table.types(), Lists.transform(ids, table::indexOf)))
                        .isEqualTo(segment);
                  }
                  boolean isCopied = table.distribution() instanceof Distribution.Replicated;
                  assertThat(!isCopied || segment == 0).as("a write on the primary").isTrue();
                  for (int holder = 0; holder < segmentCount; holder++) {
                    if (isCopied || holder == segment) {
                      stored
                          .computeIfAbsent(new Shelf(table.id(), holder), _ -> new ArrayList<>())
                          .add(row);
                    }
                  }
                });
        return () -> {
          BatchSink.Writer next = downstream.open();
          return new BatchSink.Writer() {
            @Override
            public boolean accept(Batch batch) {
              return store.open().accept(batch) && next.accept(batch);
            }

            @Override
            public void finish() {
              next.finish();
            }
          };
        };
      }
    }
  }
}
