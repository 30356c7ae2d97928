package skein.engine.sort;

import java.util.List;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Int128;
import skein.core.value.ValueOrder;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Compares rows of two batches by the keys of an ORDER BY.
final class RowOrder {
  private final SortKey[] keys;
  private final TypeKind[] kinds;

  RowOrder(List<SqlType> types, List<SortKey> keys) {
    this.keys = keys.toArray(SortKey[]::new);
    this.kinds = keys.stream().map(key -> types.get(key.column()).kind()).toArray(TypeKind[]::new);
  }

  int compare(Batch left, int leftRow, Batch right, int rightRow) {
    int order = 0;
    for (int index = 0; order == 0 && index < keys.length; index++) {
      SortKey key = keys[index];
      Vector leftColumn = left.column(key.column());
      Vector rightColumn = right.column(key.column());
      boolean leftIsNull = leftColumn.isNull(leftRow);
      boolean rightIsNull = rightColumn.isNull(rightRow);
      if (leftIsNull || rightIsNull) {
        order =
            key.nullsFirst()
                ? Boolean.compare(rightIsNull, leftIsNull)
                : Boolean.compare(leftIsNull, rightIsNull);
      } else {
        order =
            compareValues(kinds[index], leftColumn, leftRow, rightColumn, rightRow)
                * (key.descending() ? -1 : 1);
      }
    }
    return order;
  }

  private static int compareValues(
      TypeKind kind, Vector left, int leftRow, Vector right, int rightRow) {
    if (left instanceof BytesVector text) {
      return text.bytes(leftRow).compareTo(((BytesVector) right).bytes(rightRow));
    }
    Int128 leftValue = ((FixedVector) left).wide(leftRow);
    Int128 rightValue = ((FixedVector) right).wide(rightRow);
    return ValueOrder.isByBits(kind)
        ? leftValue.compareTo(rightValue)
        : ValueOrder.compare(kind, leftValue, rightValue);
  }
}
