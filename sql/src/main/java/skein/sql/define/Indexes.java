package skein.sql.define;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Comment;
import skein.core.catalog.Distribution;
import skein.core.catalog.Index;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.command.DdlStep;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;
import skein.sql.syntax.TableElement;

/// Indexes, and the keys that are kept by them.
final class Indexes {
  /// As in PostgreSQL.
  private static final int MAX_KEY_COLUMNS = 32;

  private Indexes() {}

  static void create(Workspace workspace, Definition.CreateIndex create) {
    Name tableName = create.table().name();
    Table table = Lookup.stored(workspace, tableName);
    if (create.table().isOnly() && table.partitioning() != null) {
      throw SqlError.unsupported("an index on ONLY a partitioned table").at(tableName.at());
    }
    Index.Kind kind = kind(create);
    boolean hashed = create.method() != null && create.method().last().equals("hash");
    List<Integer> ids =
        create.columns().stream().map(name -> Lookup.column(table, name).id()).distinct().toList();
    String name = create.name() == null ? null : create.name().last();
    if (name == null
        || NewRelations.isWanted(workspace, table.name().sibling(name), create.ifNotExists())) {
      building(workspace, table, () -> add(workspace, table, name, kind, hashed, ids));
    }
  }

  /// Greenplum's bitmap index is a B-tree here: the rows that any index finds are a bitmap.
  private static Index.Kind kind(Definition.CreateIndex create) {
    Name method = requireNonNullElse(create.method(), Name.of("btree", create.table().name().at()));
    return switch (method.last()) {
      case "btree", "hash", "bitmap" -> create.isUnique() ? Index.Kind.UNIQUE : Index.Kind.PLAIN;
      case "brin", "mars3_brin" -> {
        if (create.isUnique()) {
          throw SqlError.unsupported("a unique index of the method " + method).at(method.at());
        }
        yield Index.Kind.BLOCK_RANGE;
      }
      case "gin", "gist", "spgist" ->
          throw SqlError.unsupported("the index method " + method).at(method.at());
      default -> throw StorageOptions.noSuchMethod(method);
    };
  }

  /// Has the stored rows of `table` put into the indexes that `change` adds.
  static void building(Workspace workspace, Table table, Runnable change) {
    workspace.lock(table);
    List<Table> before = workspace.leaves(table);
    change.run();
    List<Table> extended =
        before.stream()
            .filter(leaf -> workspace.latest(leaf).indexes().size() > leaf.indexes().size())
            .map(workspace::latest)
            .toList();
    if (!extended.isEmpty()) {
      workspace.run(new DdlStep.BuildIndexes(extended));
    }
  }

  /// Adds a key, without looking at the table's rows.
  static void addKey(Workspace workspace, Table table, TableElement.KeyConstraint key) {
    String name = key.name() == null ? null : key.name().last();
    Index.Kind kind = key.isPrimary() ? Index.Kind.PRIMARY_KEY : Index.Kind.UNIQUE_CONSTRAINT;
    add(workspace, table, name, kind, false, Lookup.columnIds(table, key.columns()));
  }

  /// Adds an index to a table and its partitions, without looking at their rows.
  static void add(
      Workspace workspace,
      Table table,
      @Nullable String name,
      Index.Kind kind,
      boolean hashed,
      List<Integer> columnIds) {
    if (columnIds.size() > MAX_KEY_COLUMNS) {
      throw SqlError.of(
          SqlState.TOO_MANY_COLUMNS,
          "cannot use more than %d columns in an index",
          MAX_KEY_COLUMNS);
    }
    var index = new Index("", kind, hashed, columnIds, false);
    append(
        workspace,
        table,
        index.withName(name != null ? name : derivedName(workspace, table, index)));
    workspace.partitions(table).forEach(partition -> inherit(workspace, partition));
  }

  private static void append(Workspace workspace, Table table, Index index) {
    NewRelations.requireFree(workspace, table.name().sibling(index.name()));
    if (index.isConstraint()) {
      Constraints.requireFree(table, index.name());
    }
    Table extended = table;
    if (index.kind() == Index.Kind.PRIMARY_KEY) {
      if (table.allIndexes().stream().anyMatch(other -> other.kind() == Index.Kind.PRIMARY_KEY)) {
        throw SqlError.of(
            SqlState.INVALID_TABLE_DEFINITION,
            "multiple primary keys for table \"%s\" are not allowed",
            table.name().name());
      }
      for (Column column : table.columnsOf(index)) {
        extended = extended.withColumn(column.withNotNull(true));
      }
    }
    checkEnforceable(table, index);
    workspace.put(
        extended
            .edit()
            .indexes(ImmutableList.<Index>builder().addAll(table.allIndexes()).add(index).build())
            .build());
  }

  /// Gives a partition, and those below it, an index for each of its parent's. One that it has
  /// already is taken for that.
  static void inherit(Workspace workspace, Table partition) {
    var own = new ArrayList<>(workspace.latest(partition).allIndexes());
    for (Index theirs : requireNonNull(workspace.parentOf(partition)).allIndexes()) {
      Table latest = workspace.latest(partition);
      Index match =
          own.stream()
              .filter(index -> isAlike(index, theirs))
              .min(Comparator.comparing(index -> !index.inherited()))
              .orElse(null);
      if (match == null) {
        append(
            workspace,
            latest,
            theirs.withName(derivedName(workspace, latest, theirs)).withInherited(true));
      } else {
        own.remove(match);
        workspace.put(
            edited(latest, index -> index.equals(match) ? match.withInherited(true) : index));
      }
    }
    workspace.partitions(partition).forEach(lower -> inherit(workspace, lower));
  }

  /// Puts a new table that has copied its indexes from another, and gives them names of their own.
  static void putWithNewNames(Workspace workspace, Table table) {
    workspace.put(table.edit().indexes(List.of()).build());
    for (Index index : table.allIndexes()) {
      Table latest = workspace.latest(table);
      append(workspace, latest, index.withName(derivedName(workspace, latest, index)));
    }
  }

  /// Equal keys must meet in one shard of one partition, for that is where they are compared.
  static void checkEnforceable(Table table, Index index) {
    if (!index.isUnique()) {
      return;
    }
    boolean meetsInOneShard =
        switch (table.distribution()) {
          case Distribution.Hashed(var ids) -> index.columnIds().containsAll(ids);
          case Distribution.Randomly _ -> false;
          case Distribution.Replicated _ -> true;
        };
    if (!meetsInOneShard) {
      throw SqlError.of(
              SqlState.INVALID_TABLE_DEFINITION,
              "unique key \"%s\" must include the distribution key of table \"%s\"",
              index.name(),
              table.name().name())
          .hint(
              "Distribute the table by columns that are in all its unique keys, or make it DISTRIBUTED REPLICATED.");
    }
    if (!index.columnIds().containsAll(Partitions.keyColumnIds(table))) {
      throw SqlError.of(
          SqlState.FEATURE_NOT_SUPPORTED,
          "unique constraint on partitioned table must include all partitioning columns");
    }
  }

  static void drop(Workspace workspace, Table table, Index index) {
    if (index.isConstraint() || index.inherited()) {
      throw SqlError.of(
              SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
              "cannot drop index %s because %s requires it",
              index.name(),
              index.inherited() ? "an index of the parent table" : "a constraint")
          .hint("Drop that instead.");
    }
    workspace.lock(table);
    remove(workspace, table, index);
  }

  /// Removes an index, and those of partitions that stand for it.
  static void remove(Workspace workspace, Table table, Index index) {
    workspace.put(edited(table, other -> other.equals(index) ? null : other));
    for (Table partition : workspace.partitions(table)) {
      partition.allIndexes().stream()
          .filter(other -> other.inherited() && isAlike(other, index))
          .findFirst()
          .ifPresent(inherited -> remove(workspace, partition, inherited));
    }
  }

  static void rename(Workspace workspace, Table table, Index index, String to) {
    NewRelations.requireFree(workspace, table.name().sibling(to));
    if (index.isConstraint()) {
      Constraints.requireFree(table, to);
    }
    workspace.put(edited(table, other -> other.equals(index) ? index.withName(to) : other));
    Comments.rename(workspace, table.id(), Comment.Part.INDEX, index.name(), to);
    if (index.isConstraint()) {
      Comments.rename(workspace, table.id(), Comment.Part.CONSTRAINT, index.name(), to);
    }
  }

  static @Nullable Index named(Table table, String name) {
    return table.allIndexes().stream()
        .filter(index -> index.name().equals(name))
        .findFirst()
        .orElse(null);
  }

  /// @param edit gives null to drop the index
  static Table edited(Table table, Function<Index, @Nullable Index> edit) {
    return table
        .edit()
        .indexes(
            table.allIndexes().stream()
                .flatMap(index -> Stream.ofNullable(edit.apply(index)))
                .toList())
        .build();
  }

  private static boolean isAlike(Index one, Index other) {
    return one.kind() == other.kind()
        && one.hashed() == other.hashed()
        && one.columnIds().equals(other.columnIds());
  }

  private static String derivedName(Workspace workspace, Table table, Index index) {
    String suffix =
        switch (index.kind()) {
          case BLOCK_RANGE, PLAIN, UNIQUE -> "idx";
          case UNIQUE_CONSTRAINT -> "key";
          case PRIMARY_KEY -> "pkey";
        };
    return NewRelations.derivedName(
        table.name().name(),
        index.kind() == Index.Kind.PRIMARY_KEY
            ? List.of()
            : Lists.transform(table.columnsOf(index), Column::name),
        suffix,
        name ->
            workspace.holder(table.name().sibling(name)) != null
                || Constraints.exists(table, name));
  }
}
