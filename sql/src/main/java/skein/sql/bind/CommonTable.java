package skein.sql.bind;

import skein.sql.syntax.Name;

/// A query of a WITH clause.
interface CommonTable {
  /// Its rows, for one more place that names it.
  BoundQuery use(Name reference);
}
