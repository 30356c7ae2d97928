package skein.sql.bind;

import org.apache.calcite.rel.RelNode;

/// The rows of a FROM clause, or of a part of one, and the names of their columns.
record Source(RelNode rows, Namespace names) {
  int width() {
    return rows.getRowType().getFieldCount();
  }
}
