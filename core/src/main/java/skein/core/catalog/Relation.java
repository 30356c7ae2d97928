package skein.core.catalog;

import java.util.List;

/// A table, a view or a sequence. Ids are unique in a warehouse and never reused.
public sealed interface Relation permits Table, View, Sequence {
  long id();

  QualifiedName name();

  List<Column> columns();
}
