package skein.engine.arrow;

import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import skein.core.type.SqlType;
import skein.core.value.PackedList;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.Elements;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// Arrays as Arrow's lists.
final class ArrowLists {
  private ArrowLists() {}

  /// Gives `target` fresh offsets and validity for the first `count` arrays.
  ///
  /// @return their elements, which the caller writes to the list's child
  static Batch writeOffsets(SqlType type, BytesVector arrays, int count, ListVector target) {
    target.clear();
    target.setInitialCapacity(Math.max(count, 1), 1);
    target.allocateNew();
    var elements = new VectorBuilder(type.element(), count);
    for (int row = 0; row < count; row++) {
      if (!arrays.isNull(row)) {
        PackedList list = PackedList.of(arrays.bytes(row));
        elements.append(list, 0, list.size(), 1);
        BitVectorHelper.setBit(target.getValidityBuffer(), row);
      }
      target.getOffsetBuffer().setInt((row + 1L) * ListVector.OFFSET_WIDTH, elements.size());
    }
    target.setLastSet(count - 1);
    return new Batch(elements.size(), List.of(elements.build()));
  }

  /// The arrays of a client's column.
  ///
  /// @param elements all `elementCount` rows of the list's child
  static Vector read(
      SqlType type, FieldVector source, int count, Vector elements, int elementCount) {

    var arrays = new VectorBuilder(type, count);
    for (int row = 0; row < count; row++) {
      if (source.isNull(row)) {
        arrays.appendNull();
        continue;
      }
      long start =
          source instanceof LargeListVector large
              ? large.getElementStartIndex(row)
              : ((BaseListVector) source).getElementStartIndex(row);
      long end =
          source instanceof LargeListVector large
              ? large.getElementEndIndex(row)
              : ((BaseListVector) source).getElementEndIndex(row);
      Objects.checkFromToIndex(start, end, elementCount);
      arrays.append(Elements.toArray(elements, (int) start, (int) end));
    }
    return arrays.build();
  }
}
