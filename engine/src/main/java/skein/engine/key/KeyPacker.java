package skein.engine.key;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

/// Packs keys of integers into one non-negative long each, so that equal words mean equal keys.
record KeyPacker(List<KeyField> fields) {
  private static final int MAX_BITS = 62;

  static KeyPacker empty(int columns) {
    return new KeyPacker(Collections.nCopies(columns, KeyField.EMPTY));
  }

  int bits() {
    int bits = 0;
    for (KeyField field : fields) {
      bits += field.bits();
    }
    return bits;
  }

  /// A packer that also holds `keys`, or null if there is none.
  @Nullable KeyPacker covering(Batch keys) {
    var wider = new ArrayList<KeyField>();
    for (KeyField field : fields) {
      KeyField covering = field.covering((FixedVector) keys.column(wider.size()), keys.rowCount());
      if (covering == null) {
        return null;
      }
      wider.add(covering);
    }
    var packer = new KeyPacker(wider);
    return packer.bits() <= MAX_BITS ? packer : null;
  }

  /// A key that is out of range gets a negative word.
  ///
  /// @return whether all keys are in range
  boolean pack(Batch keys, long[] words) {
    int count = keys.rowCount();
    Arrays.fill(words, 0, count, 0);
    int shift = 0;
    for (int column = 0; column < fields.size(); column++) {
      fields.get(column).pack((FixedVector) keys.column(column), count, shift, words);
      shift += fields.get(column).bits();
    }
    long all = 0;
    for (int row = 0; row < count; row++) {
      all |= words[row];
    }
    return all >= 0;
  }
}
