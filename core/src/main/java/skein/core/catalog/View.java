package skein.core.catalog;

import java.util.List;

/// A stored query, bound again at each use.
///
/// @param searchPath the schemas in which the names in `sql` were first looked up
/// @param dependencies ids of the relations that the query names
public record View(
    long id,
    QualifiedName name,
    List<Column> columns,
    String sql,
    List<String> searchPath,
    List<Long> dependencies)
    implements Relation {}
