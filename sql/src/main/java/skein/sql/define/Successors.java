package skein.sql.define;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import skein.core.catalog.Relation;
import skein.core.catalog.Sequence;
import skein.core.catalog.View;

/// Puts relations in the place of others that had other ids, and makes what referred to those refer
/// to them.
final class Successors {
  /// The id of no column.
  private static final int GONE = 0;

  private Successors() {}

  /// @param successors by the relation that each replaces; columns are matched by name
  static void install(Workspace workspace, Map<? extends Relation, ? extends Relation> successors) {
    var byId = new HashMap<Long, Map.Entry<? extends Relation, ? extends Relation>>();
    for (var entry : successors.entrySet()) {
      byId.put(entry.getKey().id(), entry);
      workspace.drop(entry.getKey());
      workspace.put(entry.getValue());
    }
    for (View view : workspace.all(View.class)) {
      var sources = new ArrayList<View.Source>();
      for (View.Source source : view.sources()) {
        var entry = byId.get(source.relationId());
        sources.add(entry == null ? source : following(source, entry.getKey(), entry.getValue()));
      }
      workspace.put(view.withSources(List.copyOf(sources)));
    }
    for (Sequence sequence : workspace.all(Sequence.class)) {
      Sequence.Owner owner = sequence.owner();
      var entry = owner == null ? null : byId.get(owner.tableId());
      if (owner != null && entry != null) {
        int columnId = columnId(entry.getKey(), owner.columnId(), entry.getValue());
        workspace.put(sequence.withOwner(new Sequence.Owner(entry.getValue().id(), columnId)));
      }
    }
  }

  private static View.Source following(View.Source source, Relation old, Relation successor) {
    return new View.Source(
        successor.id(),
        source.name(),
        source.columns().stream()
            .map(
                column ->
                    new View.SourceColumn(
                        columnId(old, column.id(), successor), column.name(), column.used()))
            .toList());
  }

  private static int columnId(Relation old, int id, Relation successor) {
    return old.columns().stream()
        .filter(column -> column.id() == id)
        .mapToInt(column -> requireNonNull(Lookup.findColumn(successor, column.name())).id())
        .findFirst()
        .orElse(GONE);
  }
}
