package skein.coordinator.system;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Comment;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.SchemaMember;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.catalog.View;

/// The views of what `information_schema` has no place for.
final class ObjectViews {
  /// @param part the name of a column, an index or a constraint
  private record Described(
      String type,
      @Nullable String schema,
      @Nullable String name,
      @Nullable String part,
      String text) {}

  private ObjectViews() {}

  static ViewDefinition<Table> materializedViews() {
    return ViewDefinition.of(
            "materialized_views",
            snapshot ->
                InformationSchema.visible(snapshot.catalog(), Table.class).stream()
                    .filter(table -> table.materialization() != null)
                    .toList())
        .text("schema_name", view -> view.name().schema())
        .text("view_name", view -> view.name().name())
        .flag("is_populated", view -> requireNonNull(view.materialization()).isPopulated())
        .text("definition", view -> requireNonNull(view.materialization()).sql());
  }

  static ViewDefinition<?> comments() {
    return ViewDefinition.of("comments", snapshot -> described(snapshot.catalog()))
        .text("object_type", Described::type)
        .text("schema_name", Described::schema)
        .text("object_name", Described::name)
        .text("part_name", Described::part)
        .text("comment", Described::text);
  }

  private static List<Described> described(Catalog catalog) {
    var all = new ArrayList<Described>();
    for (Comment comment : catalog.comments()) {
      Comment.Subject subject = comment.subject();
      if (!(catalog.entry(subject.memberId()) instanceof SchemaMember member)) {
        boolean isSchema = subject.part() == Comment.Part.SCHEMA;
        all.add(
            new Described(
                isSchema ? "schema" : "database",
                isSchema ? subject.key() : null,
                null,
                null,
                comment.text()));
      } else if (catalog.isVisible(member.name())) {
        boolean isWhole = subject.part() == Comment.Part.WHOLE;
        all.add(
            new Described(
                isWhole ? type(member) : Ascii.toLowerCase(subject.part().name()),
                InformationSchema.shown(member.name().schema()),
                member instanceof Routine routine ? routine.signature() : member.name().name(),
                isWhole ? null : partName(member, subject),
                comment.text()));
      }
    }
    return all;
  }

  private static String type(SchemaMember member) {
    return switch (member) {
      case Table table -> table.materialization() == null ? "table" : "materialized view";
      case View _ -> "view";
      case Sequence _ -> "sequence";
      case Routine _ -> "function";
    };
  }

  private static String partName(SchemaMember member, Comment.Subject subject) {
    return subject.part() == Comment.Part.COLUMN && member instanceof Relation relation
        ? Iterables.find(
                relation.columns(), column -> Comment.Subject.of(relation, column).equals(subject))
            .name()
        : subject.key();
  }
}
