package skein.sql.define;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Datum;
import skein.sql.algebra.Algebra;
import skein.sql.bind.TableRows;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Bound;
import skein.sql.syntax.Name;

/// SPLIT PARTITION: replaces a partition by two, and deals its rows out to them.
final class Split {
  private final Workspace workspace;
  private final Table parent;
  private final Table partition;
  private final Bounds bounds;

  Split(Workspace workspace, Table parent, Table partition) {
    this.workspace = workspace;
    this.parent = parent;
    this.partition = partition;
    this.bounds = new Bounds(workspace, parent);
  }

  void apply(Alteration.SplitPartition split) {
    if (partition.partitioning() != null) {
      throw SqlError.unsupported("splitting a partition that has subpartitions");
    }
    workspace.lock(partition);
    Table source = Rewrites.setAside(partition).edit().parent(null).build();
    workspace.put(source);
    Table successor = null;
    if (Partitions.boundOf(partition) instanceof PartitionBound.Default) {
      successor = carveOut(split);
    } else {
      divide(split);
    }
    var rows = new TableRows(source, workspace.environment());
    List<RexNode> values =
        parent.columns().stream().map(column -> rows.column(column.id())).toList();
    Rewrites.copy(workspace, Algebra.project(rows.rows(), values, Set.of()), parent);
    if (successor != null) {
      Successors.install(workspace, Map.of(source, successor));
    } else {
      new Drops(workspace, partition.name().name(), false).members(List.of(source));
    }
  }

  /// Takes a range or a list out of the default partition, and returns what is left of that.
  private Table carveOut(Alteration.SplitPartition split) {
    List<PartitionBound> carved =
        new ClassicRanges(workspace, parent, List.of(split.cut())).expand(split.cut());
    List<@Nullable Name> labels =
        split.into().stream()
            .filter(label -> label != null && !nameOf(label).equals(partition.name()))
            .toList();
    if (carved.size() > 1 || labels.size() != split.into().size() / 2) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION,
          "the default partition must be split into itself and one other");
    }
    Table rest = partition.edit().id(workspace.newId()).build();
    workspace.put(rest.edit().parent(null).build());
    add(labels.isEmpty() ? null : labels.getFirst(), carved.getFirst());
    workspace.put(rest);
    return rest;
  }

  private void divide(Alteration.SplitPartition split) {
    if (!(split.cut() instanceof Bound.Listed cut)
        || split.into().stream().anyMatch(Objects::isNull)) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION,
          "a partition other than the default one is split AT a value, into two such partitions");
    }
    List<PartitionBound> halves =
        switch (Partitions.boundOf(partition)) {
          case PartitionBound.Range range -> halves(range, cut);
          case PartitionBound.Listed listed ->
              halves(listed, (PartitionBound.Listed) bounds.evaluate(cut));
          default -> throw SqlError.unsupported("splitting a hash partition");
        };
    for (int half = 0; half < halves.size(); half++) {
      add(split.into().isEmpty() ? null : split.into().get(half), halves.get(half));
    }
  }

  private List<PartitionBound> halves(PartitionBound.Range range, Bound.Listed cut) {
    Datum at = bounds.end(cut.values().getFirst());
    if (cut.values().size() > 1 || !bounds.takes(range, at)) {
      throw SqlError.of(
              SqlState.INVALID_OBJECT_DEFINITION,
              "AT must name one value within the partition's range")
          .at(cut.at());
    }
    return List.of(bounds.range(range.from(), at), bounds.range(at, range.to()));
  }

  /// The values after AT go to the second half.
  private List<PartitionBound> halves(PartitionBound.Listed whole, PartitionBound.Listed cut) {
    var rest =
        new PartitionBound.Listed(
            whole.values().stream().filter(value -> !bounds.takes(cut, value)).toList(),
            whole.takesNull() && !cut.takesNull());
    if (size(rest) == 0 || size(rest) + size(cut) != size(whole)) {
      throw SqlError.of(
          SqlState.INVALID_OBJECT_DEFINITION,
          "AT must name some, but not all, of the partition's values");
    }
    return List.of(rest, cut);
  }

  private static int size(PartitionBound.Listed listed) {
    return listed.values().size() + (listed.takesNull() ? 1 : 0);
  }

  /// Adds a partition that is like the one being split.
  private void add(@Nullable Name label, PartitionBound bound) {
    QualifiedName name =
        label != null
            ? NewRelations.requireFree(workspace, nameOf(label))
            : ClassicPartitions.numberedNames(
                    workspace, parent, workspace.partitions(parent).size() + 1)
                .next();
    Partitions.checkDisjoint(workspace, parent, Map.of(name.name(), bound));
    Indexes.putWithNewNames(
        workspace,
        partition
            .edit()
            .id(workspace.newId())
            .name(name)
            .parent(new Table.Parent(parent.id(), bound))
            .build());
  }

  private QualifiedName nameOf(Name label) {
    return ClassicPartitions.name(workspace, parent, label.last());
  }
}
