package skein.coordinator.statement;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.Comment;
import skein.core.catalog.Index;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.sql.command.SystemView;

/// A relation as a client's metadata calls show it.
///
/// @param remarks the comments on the columns by their names, and the relation's own under the
///   empty one
public record Listed(
    QualifiedName name,
    Kind kind,
    List<Column> columns,
    @Nullable Key primaryKey,
    Map<String, String> remarks) {
  public enum Kind {
    MATERIALIZED_VIEW,
    SYSTEM_VIEW,
    TABLE,
    VIEW
  }

  public record Key(String name, List<Column> columns) {}

  static Listed of(Table table, Catalog catalog) {
    Key primaryKey =
        table.indexes().stream()
            .filter(index -> index.kind() == Index.Kind.PRIMARY_KEY)
            .map(index -> new Key(index.name(), table.columnsOf(index)))
            .findFirst()
            .orElse(null);
    return of(
        table,
        table.materialization() == null ? Kind.TABLE : Kind.MATERIALIZED_VIEW,
        primaryKey,
        catalog);
  }

  static Listed of(Relation relation, Kind kind, @Nullable Key primaryKey, Catalog catalog) {
    var remarks = new HashMap<String, String>();
    remarks.compute("", (_, _) -> catalog.remark(Comment.Subject.of(relation)));
    for (Column column : relation.columns()) {
      remarks.compute(
          column.name(), (_, _) -> catalog.remark(Comment.Subject.of(relation, column)));
    }
    return new Listed(
        catalog.shown(relation.name()), kind, relation.columns(), primaryKey, remarks);
  }

  static Listed of(SystemView view) {
    return new Listed(view.name(), Kind.SYSTEM_VIEW, view.columns(), null, Map.of());
  }
}
