package skein.engine.key;

import java.util.BitSet;
import java.util.List;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.ValueOrder;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Checks, column by column, that what a hash found is the key that was looked for.
final class KeyEquality {
  private KeyEquality() {}

  /// Whether values of the vector are equal exactly when their low words are.
  static boolean isByLowWord(TypeKind kind, FixedVector vector) {
    return ValueOrder.isByBits(kind) && vector.highs() == null && vector.nulls() == null;
  }

  /// The rows of `keys` that are distinct from the rows of `stored` that `ids` name. Rows with a
  /// negative id are left out.
  static BitSet mismatches(List<SqlType> types, Batch keys, int[] ids, Batch stored) {
    var rows = new BitSet(0);
    int count = keys.rowCount();
    for (int column = 0; column < types.size(); column++) {
      TypeKind kind = types.get(column).kind();
      Vector sought = keys.column(column);
      Vector found = stored.column(column);
      if (sought instanceof FixedVector left
          && found instanceof FixedVector right
          && isByLowWord(kind, left)
          && isByLowWord(kind, right)) {
        compareLongs(left.values(), right.values(), ids, count, rows);
      } else {
        for (int row = 0; row < count; row++) {
          if (ids[row] >= 0 && !same(kind, sought, row, found, ids[row])) {
            rows.set(row);
          }
        }
      }
    }
    return rows;
  }

  private static void compareLongs(
      long[] sought, long[] found, int[] ids, int count, BitSet mismatches) {
    for (int row = 0; row < count; row++) {
      if (ids[row] >= 0 && sought[row] != found[ids[row]]) {
        mismatches.set(row);
      }
    }
  }

  private static boolean same(TypeKind kind, Vector left, int leftRow, Vector right, int rightRow) {
    if (left.isNull(leftRow) || right.isNull(rightRow)) {
      return left.isNull(leftRow) && right.isNull(rightRow);
    }
    return switch (left) {
      case BytesVector text when kind.isNested() ->
          ValueOrder.equal(kind, text.bytes(leftRow), ((BytesVector) right).bytes(rightRow));
      case BytesVector text -> text.bytes(leftRow).equals(((BytesVector) right).bytes(rightRow));
      case FixedVector fixed ->
          ValueOrder.compare(kind, fixed.wide(leftRow), ((FixedVector) right).wide(rightRow)) == 0;
    };
  }
}
