package skein.engine.key;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.engine.block.RowGroup;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.VectorBuffer;

/// Numbers the distinct values of a text column, so that it can be packed like an integer. Each
/// entry of a dictionary is looked up once, however many rows name it.
final class TextCodes {
  /// Past this many values, hashing whole keys is cheaper than coding each column first.
  private static final int MAX_CODES = 4096;

  /// Pools are remembered up to the size of a stored block's.
  private static final int MAX_POOL_ENTRIES = RowGroup.MAX_ROWS;

  private static final int UNKNOWN = -1;
  private static final int PENDING = -2;

  private final KeyTable distinct = KeyTable.sharedByReaders(List.of(SqlType.BYTEA));
  private final VectorBuffer codes = new VectorBuffer();
  private final VectorBuffer unknownEntries = new VectorBuffer();
  private final VectorBuffer foundCodes = new VectorBuffer();
  private @Nullable BytesPool pool;
  private int knownEntries;
  private int[] codeOfEntry = {};

  /// Null if the column has too many values.
  @Nullable FixedVector encode(BytesVector vector, int count) {
    if (distinct.size() > MAX_CODES || vector.pool().size() > MAX_POOL_ENTRIES) {
      return null;
    }
    follow(vector.pool());
    long[] values = codes.values(count);
    if (!translate(vector.entries(), count, values)) {
      learn(vector, count);
      translate(vector.entries(), count, values);
    }
    return new FixedVector(values, null, vector.nulls());
  }

  private void follow(BytesPool current) {
    if (!current.equals(pool)) {
      pool = current;
      knownEntries = 0;
    }
    if (codeOfEntry.length < current.size()) {
      codeOfEntry = Arrays.copyOf(codeOfEntry, current.size());
    }
    Arrays.fill(codeOfEntry, knownEntries, current.size(), UNKNOWN);
    knownEntries = current.size();
  }

  private boolean translate(int[] entries, int count, long[] values) {
    int[] known = codeOfEntry;
    int all = 0;
    for (int row = 0; row < count; row++) {
      int code = known[entries[row]];
      values[row] = code;
      all |= code;
    }
    return all >= 0;
  }

  private void learn(BytesVector vector, int count) {
    int[] unknown = unknownEntries.entries(count);
    int unknownCount = 0;
    for (int row = 0; row < count; row++) {
      int entry = vector.entries()[row];
      if (codeOfEntry[entry] == UNKNOWN) {
        codeOfEntry[entry] = PENDING;
        unknown[unknownCount++] = entry;
      }
    }
    int[] found = foundCodes.entries(unknownCount);
    distinct.findOrAdd(
        new Batch(unknownCount, List.of(new BytesVector(vector.pool(), unknown, null))), found);
    for (int i = 0; i < unknownCount; i++) {
      codeOfEntry[unknown[i]] = found[i];
    }
  }

  long sizeBytes() {
    return distinct.sizeBytes();
  }
}
