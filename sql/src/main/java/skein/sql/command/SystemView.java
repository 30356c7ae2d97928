package skein.sql.command;

import java.util.ArrayList;
import java.util.List;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;

/// A relation whose rows the coordinator makes. Plans read it through a
/// [skein.core.plan.PlanNode.Supplied] of the same name, with all its columns.
public record SystemView(QualifiedName name, List<Field> fields) {
  public List<Column> columns() {
    var columns = new ArrayList<Column>();
    for (Field field : fields) {
      columns.add(new Column(columns.size(), field.name(), field.type(), false, null));
    }
    return columns;
  }
}
