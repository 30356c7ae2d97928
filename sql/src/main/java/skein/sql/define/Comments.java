package skein.sql.define;

import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import skein.core.catalog.Catalog;
import skein.core.catalog.CatalogEntry;
import skein.core.catalog.Comment;
import skein.core.catalog.Comment.Part;
import skein.core.catalog.Comment.Subject;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.RoutineTypes;
import skein.sql.syntax.Commented;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;

/// COMMENT ON, and what keeps a comment with its subject.
final class Comments {
  private Comments() {}

  static void apply(Workspace workspace, Definition.Comment comment) {
    set(workspace, subject(workspace, comment.subject()), comment.text());
  }

  /// @param text empty for no comment
  private static void set(Workspace workspace, Subject subject, String text) {
    Comment old = workspace.original().catalog().comment(subject);
    if (!text.isEmpty()) {
      workspace.put(new Comment(old != null ? old.id() : workspace.newId(), subject, text));
    } else if (old != null) {
      workspace.drop(old);
    }
  }

  private static Subject subject(Workspace workspace, Commented written) {
    return switch (written) {
      case Commented.Named(var kind, Name name) when kind == Definition.Kind.SCHEMA -> {
        Schemas.requireUsable(name, workspace.catalog());
        yield Subject.ofSchema(name.last());
      }
      case Commented.Named(var kind, Name name) -> {
        Lookup.Found found = Lookup.require(workspace, name);
        found.require(kind, name);
        yield found.index() == null
            ? Subject.of(found.relation())
            : new Subject(found.relation().id(), Part.INDEX, found.index().name());
      }
      case Commented.Column(Name name) -> {
        if (!name.isQualified()) {
          throw SqlError.of(SqlState.SYNTAX_ERROR, "column name must be qualified").at(name.at());
        }
        Lookup.Found found = Lookup.require(workspace, name.qualifier());
        Relation relation = found.relation();
        if (found.index() != null) {
          throw SqlError.of(
                  SqlState.WRONG_OBJECT_TYPE, "cannot set comment on a column of an index")
              .at(name.at());
        }
        yield Subject.of(relation, Lookup.column(relation, Name.of(name.last(), name.at())));
      }
      case Commented.Constraint(Name name, Name tableName) -> {
        Table table = Lookup.table(workspace, tableName);
        Constraints.requireExists(table, name);
        yield new Subject(table.id(), Part.CONSTRAINT, name.last());
      }
      case Commented.Function(var signature) ->
          Subject.of(RoutineTypes.require(signature, workspace.original()));
      case Commented.Database(Name name) -> {
        if (!name.last().equals(Catalog.DATABASE)) {
          throw SqlError.of(SqlState.INVALID_CATALOG_NAME, "database \"%s\" does not exist", name)
              .at(name.at());
        }
        yield new Subject(Subject.DATABASE, Part.WHOLE, "");
      }
    };
  }

  /// Gives `to` the comment that `from` had before the statement.
  static void copy(Workspace workspace, Subject from, Subject to) {
    Stream.ofNullable(workspace.original().catalog().remark(from))
        .forEach(text -> set(workspace, to, text));
  }

  static void move(Workspace workspace, UnaryOperator<Subject> successor) {
    for (Comment comment : workspace.all(Comment.class)) {
      Subject subject = successor.apply(comment.subject());
      if (!subject.equals(comment.subject())) {
        workspace.put(new Comment(comment.id(), subject, comment.text()));
      }
    }
  }

  static void rename(Workspace workspace, long memberId, Part part, String from, String to) {
    var old = new Subject(memberId, part, from);
    move(workspace, subject -> subject.equals(old) ? new Subject(memberId, part, to) : subject);
  }

  /// Drops those whose subjects are gone.
  static void tidy(Workspace workspace) {
    for (Comment comment : workspace.all(Comment.class)) {
      if (!exists(workspace, comment.subject())) {
        workspace.drop(comment);
      }
    }
  }

  private static boolean exists(Workspace workspace, Subject subject) {
    CatalogEntry member = workspace.entry(subject.memberId());
    String key = subject.key();
    return switch (subject.part()) {
      case WHOLE -> member != null || subject.memberId() == Subject.DATABASE;
      case SCHEMA -> workspace.hasSchema(key);
      case COLUMN -> {
        int id = Integer.parseInt(key);
        yield member instanceof Relation relation
            && relation.columns().stream().anyMatch(column -> column.id() == id);
      }
      case INDEX -> member instanceof Table table && Indexes.named(table, key) != null;
      case CONSTRAINT -> member instanceof Table table && Constraints.exists(table, key);
    };
  }
}
