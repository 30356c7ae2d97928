package skein.core.catalog;

import java.util.List;

/// A table, a view or a sequence.
public sealed interface Relation extends SchemaMember permits Table, View, Sequence {
  List<Column> columns();
}
