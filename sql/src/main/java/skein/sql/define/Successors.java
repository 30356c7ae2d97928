package skein.sql.define;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import skein.core.catalog.Comment;
import skein.core.catalog.References;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.SchemaMember;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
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
    for (SchemaMember user : workspace.all(SchemaMember.class)) {
      var sources = new ArrayList<References.Source>();
      for (References.Source source : user.references().sources()) {
        var entry = byId.get(source.relationId());
        sources.add(entry == null ? source : following(source, entry.getKey(), entry.getValue()));
      }
      if (!sources.equals(user.references().sources())) {
        workspace.put(withReferences(user, user.references().withSources(List.copyOf(sources))));
      }
    }
    Comments.move(
        workspace,
        subject -> {
          var entry = byId.get(subject.memberId());
          return entry == null ? subject : following(subject, entry.getKey(), entry.getValue());
        });
    for (Sequence sequence : workspace.all(Sequence.class)) {
      Sequence.Owner owner = sequence.owner();
      var entry = owner == null ? null : byId.get(owner.tableId());
      if (owner != null && entry != null) {
        int columnId = columnId(entry.getKey(), owner.columnId(), entry.getValue());
        workspace.put(sequence.withOwner(new Sequence.Owner(entry.getValue().id(), columnId)));
      }
    }
  }

  private static References.Source following(
      References.Source source, Relation old, Relation successor) {
    return new References.Source(
        successor.id(),
        source.name(),
        source.columns().stream()
            .map(
                column ->
                    new References.SourceColumn(
                        columnId(old, column.id(), successor), column.name(), column.used()))
            .toList());
  }

  private static Comment.Subject following(
      Comment.Subject subject, Relation old, Relation successor) {
    String key =
        subject.part() == Comment.Part.COLUMN
            ? Integer.toString(columnId(old, Integer.parseInt(subject.key()), successor))
            : subject.key();
    return new Comment.Subject(successor.id(), subject.part(), key);
  }

  private static SchemaMember withReferences(SchemaMember user, References references) {
    return switch (user) {
      case View view -> view.withReferences(references);
      case Routine routine -> routine.withReferences(references);
      case Table table ->
          table
              .edit()
              .materialization(requireNonNull(table.materialization()).withReferences(references))
              .build();
      case Sequence _ -> user;
    };
  }

  private static int columnId(Relation old, int id, Relation successor) {
    return old.columns().stream()
        .filter(column -> column.id() == id)
        .mapToInt(column -> requireNonNull(Lookup.findColumn(successor, column.name())).id())
        .findFirst()
        .orElse(GONE);
  }
}
