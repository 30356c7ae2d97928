package skein.engine.fragment;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.plan.Expr;
import skein.core.plan.IndexSearch;
import skein.core.plan.NodeMetrics;
import skein.core.plan.PlanNode;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// Runs plans over tables in memory, and checks that they give their memory back.
final class TestHost implements FragmentHost {
  private final Map<Long, List<RowGroup>> tables = new HashMap<>();
  private final Random random;
  private final MemoryBudget budget;
  final QueryContext context;
  final List<PlanNode.External> closed = new CopyOnWriteArrayList<>();
  List<List<List<Datum>>> senders = List.of(List.of());
  List<NodeMetrics> metrics;

  TestHost(Random random) {
    this(random, new MemoryBudget(1L << 30), RandomRows.oneOf(random, List.of(0, 0, 0, 1000)));
  }

  TestHost(Random random, MemoryBudget budget, long workMemoryBytes) {
    this.random = random;
    this.budget = budget;
    var settings =
        new Settings("UTC", List.of(), 0, RandomRows.oneOf(random, List.of(3, 100, 2048)))
            .edit(copy -> copy.workMemoryBytes = workMemoryBytes);
    context =
        new QueryContext(
            settings, 0, 1 + random.nextInt(4), budget.openAccount(), new Cancellation());
  }

  PlanNode.Scan table(List<SqlType> types, List<List<Datum>> rows) {
    return table(types, rows, null, List.of());
  }

  PlanNode.Scan table(
      List<SqlType> types,
      List<List<Datum>> rows,
      Expr filter,
      List<PlanNode.RuntimeFilter> runtimeFilters) {
    long id = tables.size();
    int groupRows = Math.min(RowGroup.MAX_ROWS, 1 + rows.size() / (2 + random.nextInt(6)));
    tables.put(
        id,
        Lists.partition(rows, groupRows).stream()
            .<RowGroup>map(part -> new Group(types, part))
            .toList());
    List<Integer> all = IntStream.range(0, types.size()).boxed().toList();
    List<Column> columns =
        all.stream()
            .map(index -> new Column(index, "c" + index, types.get(index), false, null))
            .toList();
    return new PlanNode.Scan(
        new QualifiedName("public", "t"),
        List.of(id),
        false,
        columns,
        filter,
        runtimeFilters,
        all,
        null);
  }

  List<List<Datum>> run(PlanNode plan) {
    List<List<Datum>> rows = Collections.synchronizedList(new ArrayList<>());
    metrics =
        Fragment.run(
            plan,
            this,
            context,
            () ->
                batch -> {
                  assertThat(batch.rowCount()).isBetween(1, context.settings().batchRows());
                  Batch copy = batch.copy();
                  IntStream.range(0, copy.rowCount()).forEach(row -> rows.add(copy.row(row)));
                  return true;
                });
    assertThat(budget.usedBytes()).isZero();
    return rows;
  }

  static void assertSameRows(
      List<SqlType> types, List<List<Datum>> actual, List<List<Datum>> expected) {
    assertThat(counts(types, actual)).isEqualTo(counts(types, expected));
  }

  private static Map<List<Datum>, Long> counts(List<SqlType> types, List<List<Datum>> rows) {
    return rows.stream()
        .collect(
            Collectors.groupingBy(row -> RandomRows.canonical(types, row), Collectors.counting()));
  }

  @Override
  public int segmentId() {
    return 0;
  }

  @Override
  public List<RowGroup> rowGroups(PlanNode.Scan scan, IndexSearch search) {
    return tables.get(scan.leafIds().getFirst());
  }

  @Override
  public List<BatchSource> open(PlanNode.External node) {
    return senders.stream().map(rows -> sender(node, rows)).toList();
  }

  private BatchSource sender(PlanNode.External node, List<List<Datum>> rows) {
    var source =
        BatchSource.of(
            Lists.partition(rows, 50).stream()
                .map(part -> Batch.ofRows(node.types(), part))
                .toList());
    return new BatchSource() {
      @Override
      public int maxReaders() {
        return 1;
      }

      @Override
      public Reader open() {
        return source.open();
      }

      @Override
      public void close() {
        closed.add(node);
      }
    };
  }

  @Override
  public WriteSink write(PlanNode.Write node, BatchSink downstream) {
    throw new UnsupportedOperationException();
  }

  private record Group(List<SqlType> types, List<List<Datum>> rows) implements RowGroup {
    @Override
    public int rowCount() {
      return rows.size();
    }

    @Override
    public Bounds bounds(Column column) {
      List<Datum> values =
          rows.stream().map(row -> row.get(column.id())).filter(Objects::nonNull).toList();
      Comparator<Datum> order =
          (left, right) -> ValueOrder.compare(column.type().kind(), left, right);
      return new Bounds(
          values.stream().min(order).orElse(null),
          values.stream().max(order).orElse(null),
          rows.size() - values.size());
    }

    @Override
    public Block read(Column column) {
      var builder = new VectorBuilder(column.type(), rows.size());
      rows.forEach(row -> builder.append(row.get(column.id())));
      Vector vector = builder.build();
      return Block.of(
          vector instanceof BytesVector text ? asDictionary(text) : vector, rows.size());
    }

    private Vector asDictionary(BytesVector text) {
      var pool = new BytesPool(1, 1);
      var entryOf = new HashMap<Bytes, Integer>();
      int[] entries =
          IntStream.range(0, rows.size())
              .map(row -> entryOf.computeIfAbsent(text.bytes(row), pool::add))
              .toArray();
      return new BytesVector(pool, entries, text.nulls());
    }
  }
}
