package skein.federation.parquet;

import skein.core.type.SqlType;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.engine.vector.BytesVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// A column of arrays as Parquet lays it out: a slot for each element, and one for each array that
/// is empty or NULL.
///
/// @param repetitions 0 for the first slot of a row, and otherwise 1
/// @param elements NULL wherever the definition is not [#PRESENT]
record ListSlots(int count, int[] repetitions, int[] definitions, Vector elements) {
  private static final int NULL_ARRAY = 0;
  private static final int EMPTY_ARRAY = 1;
  private static final int NULL_ELEMENT = 2;
  static final int PRESENT = 3;

  static ListSlots of(SqlType type, BytesVector arrays, int rowCount) {
    long slots = 0;
    for (int row = 0; row < rowCount; row++) {
      slots += arrays.isNull(row) ? 1 : Math.max(1, PackedList.of(arrays.bytes(row)).size());
    }
    int count = VectorBuilder.checkedRowCount(slots);
    var repetitions = new int[count];
    var definitions = new int[count];
    var elements = new VectorBuilder(type.element(), count);
    for (int row = 0; row < rowCount; row++) {
      int first = elements.size();
      PackedList list = PackedList.of(arrays.isNull(row) ? PackedList.EMPTY : arrays.bytes(row));
      elements.append(list, 0, list.size(), 1);
      for (int index = 0; index < list.size(); index++) {
        repetitions[first + index] = Math.min(index, 1);
        definitions[first + index] = list.isNull(index) ? NULL_ELEMENT : PRESENT;
      }
      if (list.size() == 0) {
        elements.appendNull();
        definitions[first] = arrays.isNull(row) ? NULL_ARRAY : EMPTY_ARRAY;
      }
    }
    return new ListSlots(count, repetitions, definitions, elements.build());
  }

  boolean endsRow(int slot) {
    return slot + 1 == count || repetitions[slot + 1] == 0;
  }

  Vector toArrays(SqlType type, int rowCount) {
    var arrays = new VectorBuilder(type, rowCount);
    var list = new ListBuilder();
    for (int slot = 0; slot < count; slot++) {
      if (definitions[slot] >= NULL_ELEMENT) {
        list.add(elements.get(slot));
      }
      if (endsRow(slot)) {
        arrays.append(definitions[slot] == NULL_ARRAY ? null : list.build());
        list.clear();
      }
    }
    return arrays.build();
  }
}
