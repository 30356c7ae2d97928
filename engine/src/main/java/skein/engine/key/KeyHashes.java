package skein.engine.key;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Int128;
import skein.core.value.ValueOrder;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;

/// Hashes of keys, equal for keys that are not distinct. The seed differs between processes, so
/// data cannot be prepared to collide.
public final class KeyHashes {
  static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private static final long SEED = ThreadLocalRandom.current().nextLong();
  private static final long NULL_WORD = mix(SEED + 1);
  private static final Hasher64 BYTES = Hashing.komihash5_0(SEED);

  private KeyHashes() {}

  public static void compute(List<SqlType> types, Batch keys, long[] hashes) {
    int count = keys.rowCount();
    Arrays.fill(hashes, 0, count, SEED);
    for (int column = 0; column < types.size(); column++) {
      TypeKind kind = types.get(column).kind();
      switch (keys.column(column)) {
        case BytesVector text ->
            addBytes(
                ValueOrder.isSpelledOneWay(kind) ? text : text.keys(kind, 0, count), count, hashes);
        case FixedVector fixed when KeyEquality.isByLowWord(kind, fixed) ->
            addLongs(fixed.values(), count, hashes);
        case FixedVector fixed -> addOthers(kind, fixed, count, hashes);
      }
    }
  }

  /// Which of `count` partitions a key belongs to. Each round splits the keys in another way, which
  /// also has nothing to do with their places in a hash table.
  public static int partition(long hash, int round, int count) {
    return (int) Math.unsignedMultiplyHigh(mix(hash + (round + 2) * GOLDEN_RATIO), count);
  }

  /// The hash that a key takes if `hash` belongs to another.
  static long after(long hash) {
    return mix(hash + GOLDEN_RATIO);
  }

  /// A bijection that spreads each bit over the word.
  static long mix(long word) {
    long product = (word ^ word >>> 32) * GOLDEN_RATIO;
    return product ^ product >>> 29;
  }

  private static void addLongs(long[] values, int count, long[] hashes) {
    for (int row = 0; row < count; row++) {
      hashes[row] = mix(hashes[row] ^ values[row]);
    }
  }

  private static void addOthers(TypeKind kind, FixedVector vector, int count, long[] hashes) {
    for (int row = 0; row < count; row++) {
      Int128 key = ValueOrder.key(kind, vector.wide(row));
      long word = key.fitsLong() ? key.low() : key.low() ^ mix(key.high() ^ SEED);
      hashes[row] = mix(hashes[row] ^ (vector.isNull(row) ? NULL_WORD : word));
    }
  }

  private static void addBytes(BytesVector vector, int count, long[] hashes) {
    byte[] data = vector.pool().data();
    int[] offsets = vector.pool().offsets();
    int[] entries = vector.entries();
    for (int row = 0; row < count; row++) {
      int start = offsets[entries[row]];
      long word =
          vector.isNull(row)
              ? NULL_WORD
              : BYTES.hashBytesToLong(data, start, offsets[entries[row] + 1] - start);
      hashes[row] = mix(hashes[row] ^ word);
    }
  }
}
