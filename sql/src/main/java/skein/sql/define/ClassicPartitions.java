package skein.sql.define;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.parser.SqlText;
import skein.sql.syntax.Bound;
import skein.sql.syntax.ClassicPartition;
import skein.sql.syntax.Name;

/// Creates the partitions that Greenplum's classic syntax lists, under the names that Greenplum
/// gives them.
final class ClassicPartitions {
  /// A slip in EVERY could otherwise ask for billions.
  private static final int MAX_PER_STATEMENT = 10_000;

  private static final int MAX_NAME_LENGTH = 255;

  private final Workspace workspace;
  private int created;

  private ClassicPartitions(Workspace workspace) {
    this.workspace = workspace;
  }

  static void add(Workspace workspace, Table parent, List<ClassicPartition> entries) {
    if (!entries.isEmpty()) {
      new ClassicPartitions(workspace).add(parent, entries);
    }
  }

  /// @param levels from the table's own down
  static Table.@Nullable Partitioning partitioning(List<Table.Level> levels) {
    if (levels.isEmpty()) {
      return null;
    }
    Table.Level own = levels.getFirst();
    return new Table.Partitioning(
        own.strategy(), own.columnId(), List.copyOf(levels.subList(1, levels.size())));
  }

  /// What the names of a table's partitions start with, such as `sales_1_prt_`.
  static String namePrefix(Workspace workspace, Table parent) {
    return parent.name().name() + "_" + workspace.lineage(parent).size() + "_prt_";
  }

  static QualifiedName name(Workspace workspace, Table parent, String label) {
    String name = namePrefix(workspace, parent) + label;
    if (name.length() > MAX_NAME_LENGTH) {
      throw SqlError.of(
          SqlState.NAME_TOO_LONG,
          "the name of partition \"%s\" would be longer than %d characters",
          label,
          MAX_NAME_LENGTH);
    }
    return parent.name().sibling(name);
  }

  /// The names by number that are still free.
  static Iterator<QualifiedName> numberedNames(Workspace workspace, Table parent, int first) {
    return IntStream.iterate(first, number -> number + 1)
        .mapToObj(number -> name(workspace, parent, Integer.toString(number)))
        .filter(name -> workspace.holder(name) == null)
        .iterator();
  }

  static void checkCount(int partitions) {
    if (partitions > MAX_PER_STATEMENT) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a statement can create at most %d partitions",
          MAX_PER_STATEMENT);
    }
  }

  private record Planned(QualifiedName name, PartitionBound bound, ClassicPartition entry) {}

  private void add(Table parent, List<ClassicPartition> entries) {
    List<Planned> planned = plan(parent, entries);
    var bounds = new LinkedHashMap<String, PartitionBound>();
    planned.forEach(partition -> bounds.put(partition.name().name(), partition.bound()));
    Partitions.makeRoom(workspace, parent, bounds);
    List<Table.Level> levels = requireNonNull(parent.partitioning()).lowerLevels();
    String templateSql = levels.isEmpty() ? null : levels.getFirst().templateSql();
    List<ClassicPartition> template =
        templateSql == null ? List.of() : SqlText.template(templateSql);
    for (Planned each : planned) {
      Table like = Partitions.like(workspace, parent, each.name(), each.bound());
      Table partition =
          TableLayout.apply(
              workspace,
              like.edit().partitioning(partitioning(levels)).build(),
              each.entry().clauses());
      Indexes.inherit(workspace, partition);
      List<ClassicPartition> lower =
          each.entry().subpartitions().isEmpty() ? template : each.entry().subpartitions();
      if (levels.isEmpty() != lower.isEmpty()) {
        throw SqlError.of(
                SqlState.INVALID_TABLE_DEFINITION,
                "%s",
                levels.isEmpty()
                    ? "subpartitions need SUBPARTITION BY"
                    : "SUBPARTITION BY needs a template or a list of subpartitions")
            .at(each.entry().bound().at());
      }
      if (!lower.isEmpty()) {
        add(workspace.latest(partition), lower);
      }
    }
  }

  private List<Planned> plan(Table parent, List<ClassicPartition> entries) {
    var ranges =
        new ClassicRanges(
            workspace, parent, entries.stream().map(ClassicPartition::bound).toList());
    // Greenplum counts the default partition first.
    boolean hasDefault = entries.stream().anyMatch(entry -> entry.bound() instanceof Bound.Default);
    Iterator<QualifiedName> numbered =
        numberedNames(
            workspace, parent, workspace.partitions(parent).size() + (hasDefault ? 2 : 1));
    var planned = new ArrayList<Planned>();
    for (ClassicPartition entry : entries) {
      boolean isRun = entry.bound() instanceof Bound.Steps steps && steps.every() != null;
      int position = 0;
      for (PartitionBound bound : ranges.expand(entry.bound())) {
        checkCount(++created);
        Name label = entry.name();
        String suffix = isRun ? "_" + ++position : "";
        planned.add(
            new Planned(
                label == null ? numbered.next() : name(workspace, parent, label.last() + suffix),
                bound,
                entry));
      }
    }
    return planned;
  }
}
