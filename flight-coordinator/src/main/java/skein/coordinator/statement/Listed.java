package skein.coordinator.statement;

import java.util.ArrayList;
import java.util.List;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.sql.command.Field;
import skein.sql.command.SystemView;

/// A relation as a client's metadata calls show it.
public record Listed(QualifiedName name, Kind kind, List<Column> columns) {
  public enum Kind {
    SYSTEM_VIEW,
    TABLE,
    VIEW
  }

  static Listed of(Relation relation) {
    Kind kind =
        switch (relation) {
          case Table _, Sequence _ -> Kind.TABLE;
          case View _ -> Kind.VIEW;
        };
    return new Listed(relation.name(), kind, relation.columns());
  }

  static Listed of(SystemView view) {
    var columns = new ArrayList<Column>();
    for (Field field : view.fields()) {
      columns.add(new Column(columns.size(), field.name(), field.type(), false, null));
    }
    return new Listed(view.name(), Kind.SYSTEM_VIEW, columns);
  }
}
