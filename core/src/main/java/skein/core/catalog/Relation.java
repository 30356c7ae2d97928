package skein.core.catalog;

import java.util.List;

/// A table or a view. Ids are unique in a warehouse and never reused.
public sealed interface Relation permits Table, View {
  long id();

  QualifiedName name();

  List<Column> columns();
}
