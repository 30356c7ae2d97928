package skein.segment.shard;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import skein.core.catalog.PartitionBound;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.ValueOrder;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Finds which of some range or list partitions takes a key. The values that their bounds name cut
/// the keys into slots: slot `2i + 1` is cut `i` itself, and slot `2i` is what lies just below it.
/// Ranges and lists alike own whole slots, so a lookup is one binary search.
final class BoundIndex implements PartitionIndex {

  private final TypeKind kind;
  private final List<Datum> cuts;

  /// For keys that are not bytes, the cuts' [ValueOrder#key]s.
  private final long[] highs;

  private final long[] lows;
  private final int[] owners;
  private int nullOwner;

  BoundIndex(TypeKind kind, List<PartitionBound> bounds) {
    this.kind = kind;
    var values = new TreeSet<Datum>((left, right) -> ValueOrder.compare(kind, left, right));
    bounds.forEach(bound -> values.addAll(valuesOf(bound)));
    cuts = List.copyOf(values);
    List<Int128> keys =
        kind.isBytes()
            ? List.of()
            : cuts.stream().map(cut -> ValueOrder.key(kind, (Int128) cut)).toList();
    highs = keys.stream().mapToLong(Int128::high).toArray();
    lows = keys.stream().mapToLong(Int128::low).toArray();
    owners = new int[2 * cuts.size() + 1];
    nullOwner = bounds.indexOf(new PartitionBound.Default());
    Arrays.fill(owners, nullOwner);
    for (int partition = 0; partition < bounds.size(); partition++) {
      assign(bounds.get(partition), partition);
    }
  }

  private static List<Datum> valuesOf(PartitionBound bound) {
    return switch (bound) {
      case PartitionBound.Range(var from, var to) ->
          Stream.concat(Stream.ofNullable(from), Stream.ofNullable(to)).toList();
      case PartitionBound.Listed(var values, _) -> values;
      case PartitionBound.Default _, PartitionBound.Hashed _ -> List.of();
    };
  }

  private void assign(PartitionBound bound, int partition) {
    switch (bound) {
      case PartitionBound.Range(var from, var to) ->
          Arrays.fill(
              owners,
              from == null ? 0 : slot(from),
              to == null ? owners.length : slot(to),
              partition);
      case PartitionBound.Listed(var values, boolean takesNull) -> {
        values.forEach(value -> owners[slot(value)] = partition);
        nullOwner = takesNull ? partition : nullOwner;
      }
      case PartitionBound.Default _, PartitionBound.Hashed _ -> {}
    }
  }

  @Override
  public int find(Vector keys, int row) {
    if (keys.isNull(row)) {
      return nullOwner;
    }
    if (keys instanceof FixedVector fixed && ValueOrder.isByBits(kind)) {
      return owners[slot(fixed.high(row), fixed.values()[row])];
    }
    return owners[slot(requireNonNull(keys.get(row)))];
  }

  private int slot(Datum value) {
    int found =
        Collections.binarySearch(
            cuts, value, (left, right) -> ValueOrder.compare(kind, left, right));
    return found >= 0 ? 2 * found + 1 : 2 * (-found - 1);
  }

  private int slot(long high, long low) {
    int from = 0;
    int to = lows.length;
    while (from < to) {
      int middle = (from + to) >>> 1;
      int order =
          high == highs[middle]
              ? Long.compareUnsigned(low, lows[middle])
              : Long.compare(high, highs[middle]);
      if (order == 0) {
        return 2 * middle + 1;
      } else if (order < 0) {
        to = middle;
      } else {
        from = middle + 1;
      }
    }
    return 2 * from;
  }
}
