package skein.sql.define;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Check;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.algebra.Rex;
import skein.sql.bind.PartitionRules;

/// What all ways of getting a new partition share.
final class Partitions {
  /// Whatever walks a tree of partitions recurses once for each level.
  private static final int MAX_LEVELS = 32;

  private Partitions() {}

  /// The columns by which a table is partitioned, and by which its future partitions will be.
  static List<Integer> keyColumnIds(Table table) {
    Table.Partitioning partitioning = table.partitioning();
    return partitioning == null
        ? List.of()
        : Stream.concat(
                Stream.of(partitioning.columnId()),
                partitioning.lowerLevels().stream().map(Table.Level::columnId))
            .toList();
  }

  static PartitionBound boundOf(Table partition) {
    return requireNonNull(partition.parent()).bound();
  }

  static @Nullable Table defaultOf(Workspace workspace, Table parent) {
    return workspace.partitions(parent).stream()
        .filter(partition -> boundOf(partition) instanceof PartitionBound.Default)
        .findFirst()
        .orElse(null);
  }

  /// Checks that no partition takes any of the keys of new ones, and that the default partition
  /// holds no such rows.
  ///
  /// @param bounds by the names of the new partitions
  static void makeRoom(Workspace workspace, Table parent, Map<String, PartitionBound> bounds) {
    checkDisjoint(workspace, parent, bounds);
    Table fallback = defaultOf(workspace, parent);
    if (fallback != null) {
      Verifications.noRow(
          workspace,
          fallback,
          List.of(new Bounds(workspace, parent).key()),
          rows ->
              Rex.or(
                  bounds.values().stream()
                      .map(
                          bound ->
                              PartitionRules.takes(
                                  workspace.catalog(), parent, bound, rows::column))
                      .toList()),
          () ->
              SqlError.of(
                      SqlState.CHECK_VIOLATION,
                      "updated partition constraint for default partition \"%s\" would be violated by some row",
                      fallback.name().name())
                  .hint("ALTER TABLE ... SPLIT DEFAULT PARTITION moves such rows."));
    }
  }

  static void checkDisjoint(Workspace workspace, Table parent, Map<String, PartitionBound> bounds) {
    workspace.lockPartitionSet(parent);
    var taken = new TakenKeys(new Bounds(workspace, parent).order());
    workspace
        .partitions(parent)
        .forEach(sibling -> taken.add(sibling.name().name(), boundOf(sibling)));
    bounds.forEach(taken::add);
  }

  /// A new partition that is like its parent, but as yet without indexes.
  static Table like(Workspace workspace, Table parent, QualifiedName name, PartitionBound bound) {
    checkFits(workspace, parent, name, 1);
    return Checks.edited(parent, check -> new Check(check.name(), check.sql(), true))
        .edit()
        .id(workspace.newId())
        .name(name)
        .parent(new Table.Parent(parent.id(), bound))
        .partitioning(null)
        .indexes(List.of())
        .tablespace(null)
        .onCommit(Table.OnCommit.PRESERVE_ROWS)
        .build();
  }

  /// @param levels how many the partition brings, itself included
  static void checkFits(Workspace workspace, Table parent, QualifiedName partition, int levels) {
    if (NewRelations.isTemporary(parent) != Catalog.isTemporary(partition.schema())) {
      throw SqlError.of(
          SqlState.WRONG_OBJECT_TYPE,
          "a table and its partitions must be all temporary or all permanent");
    }
    if (workspace.lineage(parent).size() - 1 + levels > MAX_LEVELS) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "partitions can be nested at most %d levels deep",
          MAX_LEVELS);
    }
  }
}
