package skein.coordinator.statement;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.Index;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.sql.command.Field;
import skein.sql.command.SystemView;

/// A relation as a client's metadata calls show it.
public record Listed(
    QualifiedName name, Kind kind, List<Column> columns, @Nullable Key primaryKey) {
  public enum Kind {
    SYSTEM_VIEW,
    TABLE,
    VIEW
  }

  public record Key(String name, List<Column> columns) {}

  static Listed of(QualifiedName name, Table table) {
    Key primaryKey =
        table.indexes().stream()
            .filter(index -> index.kind() == Index.Kind.PRIMARY_KEY)
            .map(index -> new Key(index.name(), table.columnsOf(index)))
            .findFirst()
            .orElse(null);
    return new Listed(name, Kind.TABLE, table.columns(), primaryKey);
  }

  static Listed of(SystemView view) {
    var columns = new ArrayList<Column>();
    for (Field field : view.fields()) {
      columns.add(new Column(columns.size(), field.name(), field.type(), false, null));
    }
    return new Listed(view.name(), Kind.SYSTEM_VIEW, columns, null);
  }
}
