package skein.sql.bind;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.algebra.Types;
import skein.sql.algebra.Writes;
import skein.sql.command.Field;
import skein.sql.syntax.Name;

/// A query's algebra, and the names of its columns.
///
/// @param locks for a subquery in FROM, the rows that the enclosing query is to lock; their ids
///   follow the named columns
public record BoundQuery(RelNode rows, List<String> names, List<Writes.Lock> locks) {
  public BoundQuery(RelNode rows, List<String> names) {
    this(rows, names, List.of());
  }

  public List<Field> fields() {
    return Streams.zip(names.stream(), Types.columns(rows).stream(), Field::new).toList();
  }

  /// `names` with the first ones replaced by `aliases`.
  static List<String> rename(List<String> names, List<Name> aliases, Name table) {
    if (aliases.size() > names.size()) {
      throw SqlError.of(
              SqlState.INVALID_COLUMN_REFERENCE,
              "table \"%s\" has %d columns available but %d columns specified",
              table,
              names.size(),
              aliases.size())
          .at(table.at());
    }
    var renamed = new ArrayList<>(names);
    for (int index = 0; index < aliases.size(); index++) {
      renamed.set(index, aliases.get(index).last());
    }
    return renamed;
  }
}
