package skein.core.catalog;

import com.google.common.hash.Hashing;
import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.ValueOrder;

/// The hash by which rows go to hash partitions. It is part of the stored format, and unrelated to
/// the hash that picks a shard, so that every partition is spread over all shards.
public final class PartitionHash {
  private PartitionHash() {}

  /// Never negative. NULL hashes to 0, and equal values of one column hash alike.
  public static long of(TypeKind kind, @Nullable Datum value) {
    return switch (value) {
      case null -> 0;
      case Bytes _ -> {
        var bytes = (Bytes) ValueOrder.identity(kind, value);
        yield Hashing.farmHashFingerprint64()
                .hashBytes(bytes.data(), bytes.start(), bytes.length())
                .asLong()
            >>> 1;
      }
      case Int128 bits -> {
        Int128 key = ValueOrder.key(kind, bits);
        yield of(key.high(), key.low());
      }
    };
  }

  /// The hash of a value, given the halves of its [ValueOrder#key].
  public static long of(long high, long low) {
    // MurmurHash3's finalizer.
    long hash = (low ^ (high * 0x9E3779B97F4A7C15L)) + 0x632BE59BD9B4E019L;
    hash = (hash ^ (hash >>> 33)) * 0xFF51AFD7ED558CCDL;
    hash = (hash ^ (hash >>> 33)) * 0xC4CEB9FE1A85EC53L;
    return (hash ^ (hash >>> 33)) >>> 1;
  }
}
