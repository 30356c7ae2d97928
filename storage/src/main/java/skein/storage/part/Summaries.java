package skein.storage.part;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.ColumnStatistics;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.ValueOrder;
import skein.engine.block.RowGroup.Bounds;
import skein.engine.hash.DistinctSketch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;
import skein.storage.encoding.DenseColumn;
import skein.storage.encoding.Range;

/// What is worked out about a column when it is written: bounds, by which scans skip it, and
/// statistics for the planner.
public final class Summaries {
  /// Bounds stay in memory, so long strings are cut to a prefix.
  private static final int MAX_LIMIT_BYTES = 32;

  private static final int MAX_ASCII = 0x7F;

  private Summaries() {}

  public static ColumnStatistics statistics(DenseColumn column) {
    Bounds bounds = bounds(column);
    return statistics(column.type(), List.of(bounds), sketch(column, bounds).toBytes());
  }

  static ColumnStatistics statistics(SqlType type, List<Bounds> blocks, byte[] sketch) {
    Comparator<Datum> order = order(type);
    return new ColumnStatistics(
        blocks.stream().mapToLong(Bounds::nullCount).sum(),
        blocks.stream().flatMap(block -> Stream.ofNullable(block.min())).min(order).orElse(null),
        blocks.stream().flatMap(block -> Stream.ofNullable(block.max())).max(order).orElse(null),
        sketch);
  }

  static Bounds bounds(DenseColumn column) {
    int count = column.valueCount();
    if (count == 0 || column.type().kind().isNested()) {
      return new Bounds(null, null, column.nullCount());
    }
    return switch (column.values()) {
      case BytesVector strings -> stringBounds(strings, count, column.nullCount());
      case FixedVector numbers when isOrderedAsLongs(column.type(), numbers) -> {
        Range range = Range.of(numbers.values(), 0, count);
        yield new Bounds(Int128.of(range.min()), Int128.of(range.max()), column.nullCount());
      }
      case FixedVector numbers ->
          numberBounds(column.type().kind(), numbers, count, column.nullCount());
    };
  }

  static DistinctSketch sketch(DenseColumn column, Bounds bounds) {
    var sketch = new DistinctSketch();
    int count = column.valueCount();
    if (isOrderedAsLongs(column.type(), column.values())
        && bounds.min() instanceof Int128(_, long min)
        && bounds.max() instanceof Int128(_, long max)
        && Long.compareUnsigned(max - min, count / 2) < 0) {
      // Marking a value costs far less than hashing it, and in so small a range most repeat.
      long[] distinct = distinct((FixedVector) column.values(), count, min, (int) (max - min) + 1);
      sketch.add(column.type(), FixedVector.of(distinct), 0, distinct.length);
    } else {
      sketch.add(column.type(), column.values(), 0, count);
    }
    return sketch;
  }

  private static long[] distinct(FixedVector numbers, int count, long min, int range) {
    var seen = new boolean[range];
    long[] values = numbers.values();
    for (int index = 0; index < count; index++) {
      seen[(int) (values[index] - min)] = true;
    }
    return IntStream.range(0, range).filter(at -> seen[at]).mapToLong(at -> min + at).toArray();
  }

  static boolean isOrderedAsLongs(SqlType type, Vector values) {
    return values instanceof FixedVector numbers
        && numbers.highs() == null
        && ValueOrder.isByBits(type.kind());
  }

  private static Comparator<Datum> order(SqlType type) {
    return (left, right) -> ValueOrder.compare(type.kind(), left, right);
  }

  private static Bounds numberBounds(TypeKind kind, FixedVector numbers, int count, int nullCount) {
    int least = 0;
    int greatest = 0;
    for (int row = 1; row < count; row++) {
      if (isBefore(kind, numbers, row, least)) {
        least = row;
      } else if (isBefore(kind, numbers, greatest, row)) {
        greatest = row;
      }
    }
    return new Bounds(numbers.wide(least), numbers.wide(greatest), nullCount);
  }

  private static boolean isBefore(TypeKind kind, FixedVector numbers, int left, int right) {
    Int128 leftKey = ValueOrder.key(kind, numbers.wide(left));
    return leftKey.compareTo(ValueOrder.key(kind, numbers.wide(right))) < 0;
  }

  private static Bounds stringBounds(BytesVector strings, int count, int nullCount) {
    int least = 0;
    int greatest = 0;
    for (int row = 1; row < count; row++) {
      if (strings.bytes(row).compareTo(strings.bytes(least)) < 0) {
        least = row;
      } else if (strings.bytes(row).compareTo(strings.bytes(greatest)) > 0) {
        greatest = row;
      }
    }
    return new Bounds(
        lowerLimit(strings.bytes(least)), upperLimit(strings.bytes(greatest)), nullCount);
  }

  /// A prefix that ends with a whole character.
  private static Bytes lowerLimit(Bytes least) {
    int length = Math.min(least.length(), MAX_LIMIT_BYTES);
    while (length > 0 && length < least.length() && (least.at(length) & 0xC0) == 0x80) {
      length--;
    }
    return Bytes.of(least.slice(0, length).toArray());
  }

  /// A prefix whose last byte is raised by one. Only ASCII is raised, so that text stays UTF-8.
  private static @Nullable Bytes upperLimit(Bytes greatest) {
    if (greatest.length() <= MAX_LIMIT_BYTES) {
      return Bytes.of(greatest.toArray());
    }
    for (int last = MAX_LIMIT_BYTES - 1; last >= 0; last--) {
      if (Byte.toUnsignedInt(greatest.at(last)) < MAX_ASCII) {
        byte[] limit = greatest.slice(0, last + 1).toArray();
        limit[last]++;
        return Bytes.of(limit);
      }
    }
    return null;
  }
}
