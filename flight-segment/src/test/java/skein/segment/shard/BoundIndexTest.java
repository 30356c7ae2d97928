package skein.segment.shard;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import skein.core.catalog.PartitionBound;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.ValueOrder;
import skein.engine.vector.VectorBuilder;

class BoundIndexTest {
  private static final int TRIALS = 300;

  /// Few enough values that keys often equal bounds, with those whose bits mislead.
  private static Datum value(TypeKind kind, Random random) {
    int small = random.nextInt(-6, 7);
    return switch (kind) {
      case TEXT -> Datum.of((small < 0 ? "a" : "é").repeat(Math.abs(small)));
      case NUMERIC -> new Int128(random.nextInt(-1, 2), small);
      case DOUBLE ->
          Datum.of(small == 6 ? Double.NaN : small * (random.nextBoolean() ? 1.0 : -1.0));
      case INTERVAL -> new Interval(random.nextInt(2), 10 * small, 0).toBits();
      default -> Datum.of(small);
    };
  }

  private static List<PartitionBound> bounds(TypeKind kind, Random random) {
    var values = new TreeSet<Datum>((left, right) -> ValueOrder.compare(kind, left, right));
    IntStream.range(0, random.nextInt(8)).forEach(_ -> values.add(value(kind, random)));
    var bounds = new ArrayList<PartitionBound>(List.of(new PartitionBound.Default()));
    if (random.nextBoolean()) {
      Datum from = null;
      for (Datum to : values) {
        bounds.add(new PartitionBound.Range(from, to));
        from = to;
      }
      bounds.add(new PartitionBound.Range(from, null));
    } else {
      for (List<Datum> some : Iterables.partition(values, 2)) {
        bounds.add(new PartitionBound.Listed(some, bounds.size() == 1));
      }
    }
    bounds.removeIf(_ -> random.nextInt(3) == 0);
    Collections.shuffle(bounds, random);
    return bounds;
  }

  private static boolean takes(TypeKind kind, PartitionBound bound, Datum key) {
    return switch (bound) {
      case PartitionBound.Range(var from, var to) ->
          key != null
              && (from == null || ValueOrder.compare(kind, from, key) <= 0)
              && (to == null || ValueOrder.compare(kind, key, to) < 0);
      case PartitionBound.Listed(var values, boolean takesNull) ->
          key == null
              ? takesNull
              : values.stream().anyMatch(value -> ValueOrder.compare(kind, value, key) == 0);
      case PartitionBound.Hashed hashed -> hashed.takes(kind, key);
      case PartitionBound.Default _ -> false;
    };
  }

  @ParameterizedTest
  @EnumSource(names = {"BIGINT", "NUMERIC", "DOUBLE", "INTERVAL", "TEXT"})
  void findsWhatTryingEachBoundFinds(TypeKind kind) {
    var random = new Random(5);
    for (int trial = 0; trial < TRIALS; trial++) {
      List<PartitionBound> bounds = bounds(kind, random);
      var index = new BoundIndex(kind, bounds);
      for (int probe = 0; probe < 20; probe++) {
        Datum key = probe == 0 ? null : value(kind, random);
        var keys = new VectorBuilder(SqlType.of(kind), 1);
        keys.append(key);
        int expected =
            IntStream.range(0, bounds.size())
                .filter(partition -> takes(kind, bounds.get(partition), key))
                .findFirst()
                .orElse(bounds.indexOf(new PartitionBound.Default()));
        assertThat(index.find(keys.build(), 0)).as("%s in %s", key, bounds).isEqualTo(expected);
      }
    }
  }
}
