package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static skein.segment.Warehouse.range;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.cluster.ShardMap;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.core.catalog.Column;
import skein.core.catalog.Distribution;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.catalog.Tablespace;
import skein.core.plan.CsvOptions;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.hash.DistributionHash;
import skein.engine.pipeline.Cancellation;
import skein.segment.client.ShardTable;

class TableDataTest extends WarehouseTest {
  private static final Distribution HASHED = new Distribution.Hashed(List.of(0));
  private static final Table.Partitioning BY_RANGE =
      new Table.Partitioning(Table.Strategy.RANGE, 0);

  private static Table partition(Table parent, long from, long to, Table.Partitioning own) {
    var bound = new PartitionBound.Range(Datum.of(from), Datum.of(to));
    return warehouse.newTable(HASHED, own, new Table.Parent(parent.id(), bound));
  }

  private static long filesIn(Path directory) {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aHashedRowIsInTheShardOfItsKey() {
    Table table = warehouse.createTable();
    warehouse.insert(table, 1, 10_000);

    ShardMap map = warehouse.cluster.shardMap();
    Function<Datum, Integer> shardOf =
        key -> DistributionHash.shard(table.types(), List.of(key), map.shardCount());
    List<List<Datum>> rows = warehouse.rows(Plans.everywhere(Plans.scan(table)));
    assertThat(rows)
        .hasSize(10_000)
        .allMatch(row -> row.get(1).asLong() == map.primaryOf(shardOf.apply(row.getFirst())));
    assertThat(
            warehouse.stored(table).stream()
                .collect(Collectors.toMap(ShardTable::shard, held -> held.table().rowCount())))
        .isEqualTo(
            rows.stream()
                .collect(
                    Collectors.groupingBy(
                        row -> shardOf.apply(row.getFirst()), Collectors.counting())));
  }

  @Test
  void aRandomTableIsSpreadEvenly() {
    Table table = warehouse.createTable(new Distribution.Randomly());
    warehouse.insert(table, 1, 300);

    assertThat(warehouse.keys(table)).isEqualTo(range(1, 300));
    assertThat(warehouse.stored(table))
        .extracting(held -> held.table().rowCount())
        .containsOnly(300L / warehouse.segmentCount());
  }

  @Test
  void everySegmentHasAllOfAReplicatedTableWhichIsCountedOnce() {
    Table table = warehouse.createTable(new Distribution.Replicated());
    warehouse.insert(table, 1, 100);

    assertThat(warehouse.rows(Plans.everywhere(Plans.countAndSum(Plans.scan(table)))))
        .hasSize(warehouse.segmentCount())
        .containsOnly(List.of(Datum.of(100), Datum.of(5050)));
    assertThat(analyze(table).rowCount()).isEqualTo(100);
  }

  private static TableStatistics analyze(Table table) {
    try (Snapshot snapshot = warehouse.node.snapshot()) {
      warehouse.dispatcher.analyzeIds(snapshot, List.of(table.id()));
    }
    try (Snapshot snapshot = warehouse.node.snapshot()) {
      return snapshot.statistics(table.id());
    }
  }

  @Test
  void statisticsCoverAllShards() {
    Table table = warehouse.createTable();
    warehouse.insert(table, 5, 5_004);

    TableStatistics statistics = analyze(table);
    assertThat(statistics.rowCount()).isEqualTo(5_000);
    assertThat(statistics.columns().get(0).min()).isEqualTo(Datum.of(5));
    assertThat(statistics.columns().get(0).max()).isEqualTo(Datum.of(5_004));
  }

  @Test
  void rowsGoToTheirPartitionAndMustKeepToItsAncestorsBounds() {
    Table top = warehouse.newTable(HASHED, BY_RANGE, null);
    Table low = partition(top, 0, 100, null);
    Table middle = partition(top, 100, 200, BY_RANGE);
    Table wide = partition(middle, 0, 150, null);
    List<Table> family = List.of(top, low, middle, wide);
    warehouse.define(CatalogEdit.NONE.putting(List.of(), family, List.of()));

    warehouse.write(Plans.insert(Plans.series(90, 140), top, family));
    warehouse.write(Plans.insert(Plans.series(141, 149), wide, family));

    assertThatThrownBy(() -> warehouse.write(Plans.insert(Plans.series(0, 150), top, family)))
        .hasMessage(
            "[23514] no partition of relation \"%s\" found for row\n"
                + "CONTEXT: partition key (k) = (150)",
            middle.name().name());
    assertThatThrownBy(() -> warehouse.write(Plans.insert(Plans.series(99, 99), wide, family)))
        .hasMessageStartingWith(
            "[23514] new row for relation \"%s\" violates partition constraint",
            wide.name().name());
    assertThat(warehouse.keys(low)).isEqualTo(range(90, 99));
    assertThat(warehouse.keys(wide)).isEqualTo(range(100, 149));
  }

  @Test
  void rowsGoToTheHashPartitionOfTheirKeyWhateverTheModuli() {
    Table top = warehouse.newTable(HASHED, new Table.Partitioning(Table.Strategy.HASH, 0), null);
    List<PartitionBound.Hashed> bounds =
        List.of(
            new PartitionBound.Hashed(4, 3),
            new PartitionBound.Hashed(2, 0),
            new PartitionBound.Hashed(4, 1));
    var family = new ArrayList<>(List.of(top));
    bounds.forEach(
        bound -> family.add(warehouse.newTable(HASHED, null, new Table.Parent(top.id(), bound))));
    warehouse.define(CatalogEdit.NONE.putting(List.of(), family, List.of()));

    warehouse.write(Plans.insert(Plans.series(-200, 200), top, family));

    for (int index = 0; index < bounds.size(); index++) {
      PartitionBound.Hashed bound = bounds.get(index);
      assertThat(warehouse.keys(family.get(index + 1)))
          .isNotEmpty()
          .isEqualTo(
              range(-200, 200).stream()
                  .filter(key -> bound.takes(TypeKind.BIGINT, Datum.of(key)))
                  .toList());
    }
    assertThatThrownBy(
            () -> warehouse.write(Plans.insert(Plans.series(1, 50), top, family.subList(0, 3))))
        .hasMessageStartingWith("[23514] no partition");
  }

  @Test
  void aPartitionMayHaveItsColumnsInAnotherOrder() {
    List<Column> columns =
        List.of(
            new Column(0, "k", SqlType.BIGINT, true, null),
            new Column(1, "v", SqlType.BIGINT, false, null));
    Table top = warehouse.newTable(HASHED, BY_RANGE, null).edit().columns(columns).build();
    Table same = partition(top, 0, 10, null).edit().columns(columns).build();
    Table turned = partition(top, 10, 20, null).edit().columns(columns.reversed()).build();
    List<Table> family = List.of(top, same, turned);
    warehouse.define(CatalogEdit.NONE.putting(List.of(), family, List.of()));
    PlanNode rows =
        Plans.project(
            Plans.series(5, 14),
            Plans.column(0),
            Plans.operator(Plans.column(0), "+", Plans.number(100)));

    warehouse.write(Plans.insert(rows, top, family));

    assertThat(warehouse.keys(same, turned)).isEqualTo(range(5, 14));
    assertThat(warehouse.keys(turned)).isEqualTo(range(110, 114));
  }

  @Test
  void oneNullFailsTheWholeInsert() {
    Table table = warehouse.createTable();
    var nothing = new PlanNode.Values(table.types(), List.of(Collections.singletonList(null)));
    var rows = new PlanNode.UnionAll(List.of(Plans.series(1, 200_000), nothing));

    assertThatThrownBy(() -> warehouse.write(Plans.insert(rows, table, List.of(table))))
        .hasMessageStartingWith("[23502] null value in column \"k\"");
    assertThat(warehouse.keys(table)).isEmpty();
  }

  @Test
  void theSegmentsShareAFileOut(@TempDir Path files) throws IOException {
    Table table = warehouse.createTable();
    Path file =
        Files.write(files.resolve("k.csv"), Lists.transform(range(1, 300_000), String::valueOf));
    var plans = new Plans();
    var csv = new PlanNode.CsvScan(file.toString(), CsvOptions.DEFAULT, table.columns());
    var insert =
        Plans.count(
            new PlanNode.Insert(plans.redistribute(csv, Plans.ALL, 0), table, List.of(table)));

    warehouse.write(plans.top(plans.gather(insert)));

    assertThat(warehouse.keys(table)).isEqualTo(range(1, 300_000));
  }

  @Test
  void aDroppedTablesRowsStayForOpenSnapshotsAndThenGo() {
    Table table = warehouse.createTable();
    warehouse.insert(table, 1, 100);
    try (Snapshot old = warehouse.node.snapshot()) {
      warehouse.define(CatalogEdit.NONE.dropping(List.of(), List.of(table), List.of()));
      warehouse.collect();
      assertThat(warehouse.rows(Plans.everywhere(Plans.scan(table)), old)).hasSize(100);
    }
    warehouse.collect();
    assertThat(warehouse.stored(table)).isEmpty();
  }

  @Test
  void aSnapshotThatOutlivedItsLeaseIsRefusedRatherThanShownNothing() {
    Table table = warehouse.createTable();
    warehouse.insert(table, 1, 100);
    Snapshot unprotected = warehouse.node.snapshot();
    unprotected.close();
    warehouse.define(CatalogEdit.NONE.dropping(List.of(), List.of(table), List.of()));
    warehouse.collect();

    assertThatThrownBy(() -> warehouse.rows(Plans.everywhere(Plans.scan(table)), unprotected))
        .hasMessageStartingWith("[72000]");
  }

  @Test
  void coldRowsAreReadAfterARestartAndGoWithTheirTable(@TempDir Path cold) {
    var tablespace = new Tablespace("cold", cold.toUri().toString(), Map.of());
    warehouse.define(CatalogEdit.NONE.putting(List.of(), List.of(), List.of(tablespace)));
    Table hashed = warehouse.createTable();
    Table replicated = warehouse.createTable(new Distribution.Replicated());
    List<Table> tables = List.of(hashed, replicated);
    tables.forEach(table -> warehouse.insert(table, 1, 1_000));

    move(tables, tablespace);
    warehouse.stop(0);
    warehouse.start(0);

    assertThat(warehouse.stored(hashed))
        .allMatch(held -> held.table().localBytes() == 0 && held.table().coldBytes() > 0);
    assertThat(warehouse.keys(hashed)).isEqualTo(range(1, 1_000));
    move(List.of(hashed), null);
    assertThat(warehouse.keys(hashed)).isEqualTo(range(1, 1_000));
    assertThat(filesIn(cold)).isEqualTo(warehouse.segmentCount());

    warehouse.define(CatalogEdit.NONE.dropping(List.of(), tables, List.of()));
    warehouse.collect();
    assertThat(filesIn(cold)).isZero();
  }

  private static void move(List<Table> tables, Tablespace target) {
    try (Snapshot snapshot = warehouse.node.snapshot()) {
      warehouse.dispatcher.move(snapshot, tables, target, new Cancellation());
    }
  }
}
