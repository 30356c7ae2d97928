package skein.sql.define;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import skein.core.catalog.Distribution;
import skein.core.catalog.Table;
import skein.sql.syntax.Alteration;

/// The actions of ALTER TABLE that change where and how rows are stored.
final class LayoutChanges {
  private static final String REORGANIZE = "reorganize";
  private static final Pattern OTHER_OPTIONS =
      Pattern.compile("append(only|optimized)|orientation|compress\\w+");

  private LayoutChanges() {}

  static void distribute(Workspace workspace, Table table, Alteration.SetDistribution set) {
    var options = new OptionValues(set.options(), List.of(REORGANIZE), OTHER_OPTIONS);
    Distribution old = table.distribution();
    Distribution chosen =
        set.distribution() == null ? old : TableLayout.distribution(table, set.distribution());
    UnaryOperator<Table> distribute = each -> each.edit().distribution(chosen).build();
    for (Table each : workspace.tree(table)) {
      each.allIndexes().forEach(index -> Indexes.checkEnforceable(distribute.apply(each), index));
    }
    // Rows that were placed by a hash are placed randomly enough.
    boolean mayStay =
        chosen.equals(old)
            || (chosen instanceof Distribution.Randomly && old instanceof Distribution.Hashed);
    if (mayStay && !(options.has(REORGANIZE) && options.isOn(REORGANIZE))) {
      workspace.editTree(table, distribute);
    } else {
      Rewrites.rewrite(workspace, table, distribute, Map.of());
    }
  }

  /// Another layout is given to all rows at once, but another compression only to those that are
  /// written from now on.
  static void store(Workspace workspace, Table table, Alteration.SetStorage set) {
    UnaryOperator<Table> store = each -> StorageOptions.apply(each, set.method(), set.options());
    if (workspace.leaves(table).stream()
        .anyMatch(leaf -> store.apply(leaf).orientation() != leaf.orientation())) {
      Rewrites.rewrite(workspace, table, store, Map.of());
    } else {
      workspace.editTree(table, store);
    }
  }
}
