package skein.engine.vector;

import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;

/// Moves the elements of arrays to and from vectors.
public final class Elements {
  private Elements() {}

  /// The elements of one array, as rows.
  public static Vector toVector(SqlType elementType, PackedList list) {
    var rows = new VectorBuilder(elementType, list.size());
    rows.append(list, 0, list.size(), 1);
    return rows.build();
  }

  /// The array of the rows from `from` up to `to`.
  public static Bytes toArray(Vector rows, int from, int to) {
    var list = new ListBuilder();
    for (int row = from; row < to; row++) {
      list.add(rows.get(row));
    }
    return list.build();
  }
}
