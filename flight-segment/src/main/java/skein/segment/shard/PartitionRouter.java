package skein.segment.shard;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;
import skein.core.value.Datum;
import skein.engine.text.ValueText;
import skein.engine.vector.Batch;

/// Finds the partition that holds each inserted row. Rows always start at the topmost table, so
/// those that are inserted straight into a partition are held to its ancestors' bounds as well.
final class PartitionRouter {
  private sealed interface Step {}

  private record Leaf(int position) implements Step {}

  private record Branch(
      Table table, int column, PartitionIndex index, List<Step> partitions, boolean isAboveTarget)
      implements Step {}

  /// A partition that is neither above nor below the target.
  private record Outside() implements Step {}

  private final Table target;
  private final Settings settings;
  private final ListMultimap<Long, Table> partitions = ArrayListMultimap.create();
  private final Set<Long> ancestors = new HashSet<>();
  private final List<Table> leaves = new ArrayList<>();
  private final Step top;

  /// @param family the topmost table above `target` and all its partitions
  PartitionRouter(Table target, List<Table> family, Settings settings) {
    this.target = target;
    this.settings = settings;
    var byId = new HashMap<Long, Table>();
    for (Table table : family) {
      byId.put(table.id(), table);
      if (table.parent() != null) {
        partitions.put(table.parent().tableId(), table);
      }
    }
    Table topmost = target;
    while (topmost.parent() != null) {
      topmost = requireNonNull(byId.get(topmost.parent().tableId()));
      ancestors.add(topmost.id());
    }
    top = step(topmost);
  }

  private Step step(Table table) {
    Table.Partitioning partitioning = table.partitioning();
    if (partitioning == null) {
      leaves.add(table);
      return new Leaf(leaves.size() - 1);
    }
    boolean isAboveTarget = ancestors.contains(table.id());
    var bounds = new ArrayList<PartitionBound>();
    var steps = new ArrayList<Step>();
    for (Table partition : partitions.get(table.id())) {
      bounds.add(requireNonNull(partition.parent()).bound());
      boolean leadsToTarget = partition.id() == target.id() || ancestors.contains(partition.id());
      steps.add(isAboveTarget && !leadsToTarget ? new Outside() : step(partition));
    }
    int column = target.indexOf(partitioning.columnId());
    var index =
        PartitionIndex.of(
            partitioning.strategy(), target.columns().get(column).type().kind(), bounds);
    return new Branch(table, column, index, steps, isAboveTarget);
  }

  /// The tables that can get rows.
  List<Table> leaves() {
    return leaves;
  }

  /// Writes each row's position among the [#leaves]. Fails with 23514 if a row has none.
  void route(Batch batch, int[] leafOfRow) {
    if (top instanceof Leaf(int only)) {
      Arrays.fill(leafOfRow, 0, batch.rowCount(), only);
      return;
    }
    for (int row = 0; row < batch.rowCount(); row++) {
      Step step = top;
      while (step instanceof Branch branch) {
        int partition = branch.index().find(batch.column(branch.column()), row);
        if (partition == PartitionIndex.NONE
            || branch.partitions().get(partition) instanceof Outside) {
          throw violation(branch, batch.column(branch.column()).get(row));
        }
        step = branch.partitions().get(partition);
      }
      leafOfRow[row] = ((Leaf) step).position();
    }
  }

  private SqlError violation(Branch branch, @Nullable Datum key) {
    Column column = target.columns().get(branch.column());
    SqlError error =
        branch.isAboveTarget()
            ? SqlError.of(
                SqlState.CHECK_VIOLATION,
                "new row for relation \"%s\" violates partition constraint",
                target.name().name())
            : SqlError.of(
                SqlState.CHECK_VIOLATION,
                "no partition of relation \"%s\" found for row",
                branch.table().name().name());
    return error.context(
        "partition key (%s) = (%s)",
        column.name(),
        key == null ? "null" : ValueText.format(column.type(), key, settings.zone()));
  }
}
