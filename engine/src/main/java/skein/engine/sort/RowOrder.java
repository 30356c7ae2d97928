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
public final class RowOrder {
  private final SortKey[] keys;
  private final TypeKind[] kinds;

  public RowOrder(List<SqlType> types, List<SortKey> keys) {
    this.keys = keys.toArray(SortKey[]::new);
    this.kinds = keys.stream().map(key -> types.get(key.column()).kind()).toArray(TypeKind[]::new);
  }

  public int compare(Batch left, int leftRow, Batch right, int rightRow) {
    int order = 0;
    for (int index = 0; order == 0 && index < keys.length; index++) {
      SortKey key = keys[index];
      order =
          compare(
              key,
              kinds[index],
              left.column(key.column()),
              leftRow,
              right.column(key.column()),
              rightRow);
    }
    return order;
  }

  /// Compares two values in the direction of `key`.
  public static int compare(
      SortKey key, TypeKind kind, Vector left, int leftRow, Vector right, int rightRow) {
    boolean leftIsNull = left.isNull(leftRow);
    boolean rightIsNull = right.isNull(rightRow);
    if (leftIsNull || rightIsNull) {
      return key.nullsFirst()
          ? Boolean.compare(rightIsNull, leftIsNull)
          : Boolean.compare(leftIsNull, rightIsNull);
    }
    return compareValues(kind, left, leftRow, right, rightRow) * (key.descending() ? -1 : 1);
  }

  private static int compareValues(
      TypeKind kind, Vector left, int leftRow, Vector right, int rightRow) {
    if (left instanceof BytesVector text) {
      BytesVector other = (BytesVector) right;
      return kind.isNested()
          ? ValueOrder.compare(kind, text.bytes(leftRow), other.bytes(rightRow))
          : text.bytes(leftRow).compareTo(other.bytes(rightRow));
    }
    Int128 leftValue = ((FixedVector) left).wide(leftRow);
    Int128 rightValue = ((FixedVector) right).wide(rightRow);
    return ValueOrder.isByBits(kind)
        ? leftValue.compareTo(rightValue)
        : ValueOrder.compare(kind, leftValue, rightValue);
  }
}
