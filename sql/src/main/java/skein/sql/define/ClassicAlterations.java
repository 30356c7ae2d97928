package skein.sql.define;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Datum;
import skein.sql.parser.SqlText;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Name;

/// The actions of Greenplum's ALTER TABLE on one partition.
final class ClassicAlterations {
  private ClassicAlterations() {}

  static void apply(Workspace workspace, Table parent, Alteration.OnPartition action) {
    Table partition = find(workspace, parent, action.partition());
    if (partition == null) {
      if (action.partition().ifExists()) {
        return;
      }
      throw SqlError.of(
              SqlState.UNDEFINED_OBJECT, "table \"%s\" has no such partition", parent.name().name())
          .at(action.partition().at());
    }
    switch (action) {
      case Alteration.AlterPartition alter ->
          Alterations.alterTable(workspace, partition, alter.alteration(), false);
      case Alteration.DropPartition drop ->
          new Drops(workspace, partition.name().name(), drop.cascade()).members(List.of(partition));
      case Alteration.TruncatePartition _ -> {
        workspace.lock(partition);
        Rewrites.empty(workspace, workspace.tree(partition));
      }
      case Alteration.RenamePartition(_, Name to) ->
          Renames.rename(
              workspace, partition, ClassicPartitions.name(workspace, parent, to.last()).name());
      case Alteration.ExchangePartition(_, Name table) ->
          exchange(workspace, parent, partition, Lookup.table(workspace, table));
      case Alteration.SplitPartition split -> new Split(workspace, parent, partition).apply(split);
    }
  }

  /// A name is the one that the classic syntax gave the partition, or else that of its table.
  private static @Nullable Table find(Workspace workspace, Table parent, Alteration.Chosen chosen) {
    var bounds = new Bounds(workspace, parent);
    Stream<Table> partitions = workspace.partitions(parent).stream();
    if (chosen.value() != null) {
      Datum value = bounds.value(chosen.value());
      return partitions
          .filter(each -> bounds.takes(Partitions.boundOf(each), value))
          .findFirst()
          .orElse(null);
    }
    if (chosen.name() == null) {
      return Partitions.defaultOf(workspace, parent);
    }
    String label = chosen.name().last();
    List<String> names = List.of(ClassicPartitions.namePrefix(workspace, parent) + label, label);
    return partitions
        .filter(each -> names.contains(each.name().name()))
        .min(Comparator.comparingInt(each -> names.indexOf(each.name().name())))
        .orElse(null);
  }

  /// The two trade places and names.
  private static void exchange(Workspace workspace, Table parent, Table partition, Table table) {
    if (partition.partitioning() != null || table.partitioning() != null) {
      throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "cannot exchange a partitioned table");
    }
    Attachments.checkAttachable(workspace, parent, table);
    workspace.lockPartitionSet(parent);
    Table outgoing = Attachments.detach(workspace, partition);
    Table incoming = Attachments.attach(workspace, parent, table, Partitions.boundOf(partition));
    var newNames = new LinkedHashMap<Relation, QualifiedName>();
    for (Table each : List.of(outgoing, incoming)) {
      QualifiedName name = each.id() == outgoing.id() ? incoming.name() : outgoing.name();
      newNames.put(each, name);
      for (Sequence sequence : Sequences.ownedBy(workspace, List.of(each))) {
        newNames.put(sequence, name.sibling(sequence.name().name()));
      }
    }
    Renames.apply(workspace, newNames);
  }

  /// Sets how the partitions that are added to `table` from now on are divided.
  static void setTemplate(Workspace workspace, Table table, @Nullable String templateSql) {
    Table.Partitioning partitioning = Bounds.requirePartitioned(table);
    var levels = new ArrayList<>(partitioning.lowerLevels());
    if (levels.isEmpty()) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION,
          "table \"%s\" was created without SUBPARTITION BY",
          table.name().name());
    }
    levels.set(
        0,
        new Table.Level(levels.getFirst().strategy(), levels.getFirst().columnId(), templateSql));
    if (templateSql != null) {
      checkTemplate(workspace, table, levels, templateSql);
    }
    workspace.put(
        table
            .edit()
            .partitioning(
                new Table.Partitioning(
                    partitioning.strategy(), partitioning.columnId(), List.copyOf(levels)))
            .build());
  }

  /// Tries the template on a table that is then forgotten.
  private static void checkTemplate(
      Workspace workspace, Table table, List<Table.Level> levels, String templateSql) {
    var trial = new Workspace(workspace.environment());
    Table model =
        Rewrites.setAside(table)
            .edit()
            .id(trial.newId())
            .parent(null)
            .partitioning(ClassicPartitions.partitioning(levels))
            .build();
    trial.put(model);
    ClassicPartitions.add(trial, model, SqlText.template(templateSql));
  }
}
