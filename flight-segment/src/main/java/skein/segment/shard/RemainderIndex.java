package skein.segment.shard;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.PartitionHash;
import skein.core.type.TypeKind;
import skein.core.value.ValueOrder;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Finds which of some hash partitions takes a key, with one search for each modulus among them.
final class RemainderIndex implements PartitionIndex {
  /// @param remainders sorted
  private record Modulus(int value, int[] remainders, int[] owners) {}

  private final TypeKind kind;
  private final boolean isOwnKey;
  private final List<Modulus> moduli = new ArrayList<>();

  RemainderIndex(TypeKind kind, List<PartitionBound> bounds) {
    this.kind = kind;
    this.isOwnKey = ValueOrder.isByBits(kind);
    var owners = new TreeMap<Integer, TreeMap<Integer, Integer>>();
    for (int partition = 0; partition < bounds.size(); partition++) {
      var bound = (PartitionBound.Hashed) bounds.get(partition);
      owners
          .computeIfAbsent(bound.modulus(), _ -> new TreeMap<>())
          .put(bound.remainder(), partition);
    }
    owners.forEach(
        (modulus, byRemainder) ->
            moduli.add(
                new Modulus(
                    modulus,
                    Ints.toArray(byRemainder.keySet()),
                    Ints.toArray(byRemainder.values()))));
  }

  @Override
  public int find(Vector keys, int row) {
    long hash =
        isOwnKey && !keys.isNull(row) && keys instanceof FixedVector fixed
            ? PartitionHash.of(fixed.high(row), fixed.values()[row])
            : PartitionHash.of(kind, keys.get(row));
    for (Modulus modulus : moduli) {
      int found = Arrays.binarySearch(modulus.remainders(), (int) (hash % modulus.value()));
      if (found >= 0) {
        return modulus.owners()[found];
      }
    }
    return NONE;
  }
}
