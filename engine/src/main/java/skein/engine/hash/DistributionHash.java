package skein.engine.hash;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.ValueOrder;
import skein.engine.decimal.Decimals;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Decides which shard holds a row. Stored data depends on it, so it must never change.
///
/// All arithmetic is on 64 bits and wraps. `fold(a, b)` is SplitMix64's output function applied to
/// `a + b + 0x9e3779b97f4a7c15`, and `pair(a, b)` is `fold(fold(0, a), b)`. Each value has a word:
///
/// | Value | Word |
/// |---|---|
/// | NULL | `0x6e756c6c6e756c6c` |
/// | boolean, integer, date, time, timestamp | the value as it is held |
/// | real, double precision | [ValueOrder#floatKey] |
/// | numeric | without the zeros that end its fraction: the value if it is now a whole number of 64 bits, else `fold(pair(high, low), scale)` |
/// | interval | `pair(high, low)` of [Interval#span] |
/// | text, bytea, uuid, json | XXH3-64 of the bytes, with seed 0 |
/// | array, jsonb | the same of [ValueOrder#identity] |
///
/// A row's hash starts as 0 and becomes `fold(hash, word)` for each key column in turn. Its shard
/// is the high word of the unsigned product of the hash and the number of shards.
public final class DistributionHash {
  private static final long NULL_WORD = 0x6e756c6c6e756c6cL;
  private static final Hasher64 XXH3 = Hashing.xxh3_64();

  private DistributionHash() {}

  /// Whether a value of one type and an equal value of the other always go to the same shard.
  public static boolean hashesAlike(SqlType left, SqlType right) {
    return family(left.kind()) == family(right.kind())
        && (!left.kind().isArray() || left.scale() == right.scale());
  }

  private static TypeKind family(TypeKind kind) {
    if (kind.isArray()) {
      return family(kind.element()).array();
    }
    if (kind.isInteger()) {
      return TypeKind.NUMERIC;
    }
    if (kind.isFloat()) {
      return TypeKind.DOUBLE;
    }
    return kind.isText() ? TypeKind.TEXT : kind;
  }

  /// The shard of the row whose key has the given values.
  public static int shard(
      List<SqlType> types, List<? extends @Nullable Datum> key, int shardCount) {
    long hash = 0;
    for (int column = 0; column < types.size(); column++) {
      hash = fold(hash, word(types.get(column), key.get(column)));
    }
    return shardOf(hash, shardCount);
  }

  /// Writes the shard of each row to `shards`.
  ///
  /// @param keys the key columns only, of the given `types`
  public static void shards(List<SqlType> types, Batch keys, int shardCount, int[] shards) {
    int rowCount = keys.rowCount();
    if (shardCount == 1) {
      Arrays.fill(shards, 0, rowCount, 0);
      return;
    }
    long[] hashes = hashes(types, keys);
    for (int row = 0; row < rowCount; row++) {
      shards[row] = shardOf(hashes[row], shardCount);
    }
  }

  /// The hash of each row, whose first columns are the key.
  public static long[] hashes(List<SqlType> types, Batch keys) {
    var hashes = new long[keys.rowCount()];
    for (int column = 0; column < types.size(); column++) {
      foldColumn(types.get(column), keys.column(column), 0, hashes);
    }
    return hashes;
  }

  /// Folds the word of row `from + i` into each `hashes[i]`.
  static void foldColumn(SqlType type, Vector column, int from, long[] hashes) {
    switch (column) {
      case FixedVector(long[] values, long[] highs, boolean[] nulls)
          when highs == null && nulls == null && isOwnWord(type) -> {
        for (int i = 0; i < hashes.length; i++) {
          hashes[i] = fold(hashes[i], values[from + i]);
        }
      }
      case FixedVector fixed -> {
        for (int i = 0; i < hashes.length; i++) {
          int row = from + i;
          long word =
              fixed.isNull(row) ? NULL_WORD : word(type, fixed.high(row), fixed.values()[row]);
          hashes[i] = fold(hashes[i], word);
        }
      }
      case BytesVector bytes when !ValueOrder.isSpelledOneWay(type.kind()) ->
          foldColumn(SqlType.BYTEA, bytes.keys(type.kind(), from, from + hashes.length), 0, hashes);
      case BytesVector bytes -> {
        for (int i = 0; i < hashes.length; i++) {
          int row = from + i;
          hashes[i] = fold(hashes[i], bytes.isNull(row) ? NULL_WORD : word(bytes.bytes(row)));
        }
      }
    }
  }

  private static boolean isOwnWord(SqlType type) {
    return type.scale() == 0 && !type.kind().isFloat() && type.kind() != TypeKind.INTERVAL;
  }

  private static long word(SqlType type, @Nullable Datum value) {
    return switch (value) {
      case null -> NULL_WORD;
      case Int128(long high, long low) -> word(type, high, low);
      case Bytes _ -> word((Bytes) ValueOrder.identity(type.kind(), value));
    };
  }

  private static long word(Bytes bytes) {
    return XXH3.hashBytesToLong(bytes.data(), bytes.start(), bytes.length());
  }

  private static long word(SqlType type, long high, long low) {
    return switch (type.kind()) {
      case REAL, DOUBLE -> ValueOrder.floatKey(Double.longBitsToDouble(low));
      case NUMERIC ->
          high == low >> 63
              ? numericWord(low, type.scale())
              : numericWord(new Int128(high, low), type.scale());
      case INTERVAL -> {
        Int128 span = Interval.of(new Int128(high, low)).span();
        yield pair(span.high(), span.low());
      }
      default -> low;
    };
  }

  private static long numericWord(long unscaled, int scale) {
    while (scale > 0 && unscaled % 10 == 0) {
      unscaled /= 10;
      scale--;
    }
    return scale == 0 ? unscaled : fold(pair(unscaled >> 63, unscaled), scale);
  }

  private static long numericWord(Int128 unscaled, int scale) {
    while (scale > 0 && !unscaled.fitsLong()) {
      Int128 tenth = Decimals.divide(unscaled, Decimals.powerOfTen(1), RoundingMode.DOWN);
      if (tenth.low() * 10 != unscaled.low()) {
        break;
      }
      unscaled = tenth;
      scale--;
    }
    return unscaled.fitsLong()
        ? numericWord(unscaled.low(), scale)
        : fold(pair(unscaled.high(), unscaled.low()), scale);
  }

  private static long pair(long first, long second) {
    return fold(fold(0, first), second);
  }

  private static long fold(long hash, long word) {
    long mixed = hash + word + 0x9e3779b97f4a7c15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }

  private static int shardOf(long hash, int shardCount) {
    return (int) Math.unsignedMultiplyHigh(hash, shardCount);
  }
}
