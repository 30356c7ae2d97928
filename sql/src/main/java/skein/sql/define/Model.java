package skein.sql.define;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import skein.core.catalog.Check;
import skein.core.catalog.Column;
import skein.core.catalog.Comment;
import skein.core.catalog.Distribution;
import skein.core.catalog.Index;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.catalog.TableEdit;
import skein.core.catalog.View;
import skein.sql.syntax.TableElement;
import skein.sql.syntax.TableElement.Copied;

/// The table or view that a new table is LIKE.
final class Model {
  private final Workspace workspace;
  private final Relation source;
  private final Set<Copied> copied;

  Model(Workspace workspace, TableElement.Like like) {
    Lookup.Found found = Lookup.find(workspace, like.source());
    this.workspace = workspace;
    this.source =
        found != null && found.relation() instanceof View view
            ? view
            : Lookup.stored(workspace, like.source());
    this.copied = like.copied();
  }

  /// A copy of a whole table stores its rows as that does, and so can become its partition without
  /// being written again.
  ///
  /// @param lastId the highest id among the columns before these
  List<Column> columns(NewColumns newColumns, int lastId) {
    var columns = new ArrayList<Column>();
    for (Column model : source.columns()) {
      boolean keepsDefault = copied.contains(Copied.DEFAULTS) && model.identity() == null;
      boolean keepsEncoding = copied.contains(Copied.ENCODING) || copied.contains(Copied.STORAGE);
      var column =
          new Column(
              lastId + model.id(),
              model.name(),
              model.type(),
              model.notNull(),
              keepsDefault ? model.defaultSql() : null,
              model.earlierValue(),
              null,
              keepsEncoding ? model.encoding() : List.of());
      columns.add(
          model.identity() != null && copied.contains(Copied.IDENTITY)
              ? newColumns.withIdentityOf(column, model)
              : column);
    }
    return columns;
  }

  Table layOut(Table table) {
    if (!(source instanceof Table model)) {
      return table;
    }
    TableEdit edit =
        table
            .edit()
            .distribution(
                model.distribution() instanceof Distribution.Hashed(var ids)
                    ? new Distribution.Hashed(Lookup.sameColumnIds(model, ids, table))
                    : model.distribution());
    if (copied.contains(Copied.STORAGE)) {
      edit.orientation(model.orientation())
          .compression(model.compression())
          .sortKey(Lookup.sameColumnIds(model, model.sortKey(), table));
    }
    return edit.build();
  }

  void copyConstraints(Table table) {
    for (Column column : source.columns()) {
      copyComment(
          Comment.Subject.of(source, column),
          Comment.Subject.of(table, requireNonNull(Lookup.findColumn(table, column.name()))));
    }
    if (!(source instanceof Table model)) {
      return;
    }
    if (copied.contains(Copied.CONSTRAINTS)) {
      for (Check check : model.checks()) {
        Checks.put(workspace, workspace.latest(table), new Check(check.name(), check.sql(), true));
        copyComment(
            new Comment.Subject(model.id(), Comment.Part.CONSTRAINT, check.name()),
            new Comment.Subject(table.id(), Comment.Part.CONSTRAINT, check.name()));
      }
    }
    if (copied.contains(Copied.INDEXES)) {
      for (Index index : model.allIndexes()) {
        List<Integer> ids = Lookup.sameColumnIds(model, index.columnIds(), table);
        Indexes.add(workspace, workspace.latest(table), null, index.kind(), index.hashed(), ids);
        String name = workspace.latest(table).allIndexes().getLast().name();
        copyComment(
            new Comment.Subject(model.id(), Comment.Part.INDEX, index.name()),
            new Comment.Subject(table.id(), Comment.Part.INDEX, name));
      }
    }
  }

  private void copyComment(Comment.Subject from, Comment.Subject to) {
    if (copied.contains(Copied.COMMENTS)) {
      Comments.copy(workspace, from, to);
    }
  }
}
