package skein.sql.define;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.Column;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.algebra.Algebra;
import skein.sql.bind.TableRows;
import skein.sql.command.DdlStep;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Expression;

/// Empties tables and writes their rows again. Either replaces a table by one with a new id, so a
/// rollback has nothing to undo and older snapshots keep the old rows.
final class Rewrites {
  private Rewrites() {}

  static void truncate(Workspace workspace, Definition.Truncate truncate) {
    var tables = new LinkedHashSet<Table>();
    for (Definition.Target target : truncate.tables()) {
      Table table = Lookup.table(workspace, target.name());
      if (target.isOnly() && table.partitioning() != null) {
        throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "cannot truncate only a partitioned table")
            .at(target.name().at());
      }
      workspace.lock(table);
      tables.addAll(workspace.tree(table));
    }
    if (truncate.restartsIdentity()) {
      var restarted = new LinkedHashMap<Sequence, Sequence>();
      for (Sequence sequence : Sequences.ownedBy(workspace, tables)) {
        restarted.put(sequence, sequence.restarted(workspace.newId(), sequence.start()));
      }
      Successors.install(workspace, restarted);
    }
    empty(workspace, tables);
  }

  /// Empties those of the tables that hold rows.
  static void empty(Workspace workspace, Collection<Table> tables) {
    var emptied = new LinkedHashMap<Table, Table>();
    for (Table table : tables) {
      if (table.partitioning() == null) {
        emptied.put(table, table.edit().id(workspace.newId()).build());
      }
    }
    Successors.install(workspace, emptied);
  }

  /// Copies the rows of a table into one that is defined otherwise, with all partitions. Columns
  /// are matched by name.
  ///
  /// @param redefine is applied to the table and to each of its partitions
  /// @param computed by column name, the values that are not just copied
  /// @return the new table
  static Table rewrite(
      Workspace workspace,
      Table table,
      UnaryOperator<Table> redefine,
      Map<String, Expression> computed) {
    List<Table> tree = workspace.tree(table);
    Table old = tree.getFirst();
    var newIds = new HashMap<Long, Long>();
    var successors = new LinkedHashMap<Table, Table>();
    for (Table each : tree) {
      long id = workspace.newId();
      newIds.put(each.id(), id);
      Table.Parent link = each.parent();
      Table.Parent newLink =
          link == null
              ? null
              : new Table.Parent(newIds.getOrDefault(link.tableId(), link.tableId()), link.bound());
      successors.put(each, redefine.apply(each).edit().id(id).parent(newLink).build());
    }
    Table target = requireNonNull(successors.get(old));
    var source = new TableRows(old, workspace.environment());
    var values = new ArrayList<RexNode>();
    for (Column column : target.columns()) {
      Expression value = computed.get(column.name());
      values.add(
          value != null
              ? source.value(value, column)
              : source.column(Lookup.sameColumnId(target, column.id(), old)));
    }

    // Both trees exist during the copy. The new one has no parent yet, which has the old one.
    successors.forEach(
        (replaced, successor) -> {
          workspace.put(setAside(replaced));
          workspace.put(successor);
        });
    Table unattached = target.edit().parent(null).build();
    workspace.put(unattached);
    if (!workspace.leaves(old).isEmpty()) {
      copy(workspace, Algebra.project(source.rows(), values, Set.of()), unattached);
    }
    Successors.install(workspace, successors);
    return target;
  }

  /// The table under a name that no other can have, which leaves its own and those of its indexes
  /// free.
  static Table setAside(Table table) {
    return table.edit().name(table.name().sibling("\0" + table.id())).indexes(List.of()).build();
  }

  /// @param rows has the columns of `target`
  static void copy(Workspace workspace, RelNode rows, Table target) {
    workspace.run(new DdlStep.Copy(target, workspace.plan(Algebra.insert(rows, target))));
  }
}
