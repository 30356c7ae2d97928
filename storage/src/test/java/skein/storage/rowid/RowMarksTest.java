package skein.storage.rowid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.catalog.Column;

class RowMarksTest {
  private static final long BASE = 5L << Column.ROW_ID_SHARD_SHIFT;
  private static final long[] IDS = LongStream.range(BASE, BASE + 70_000).toArray();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void matchAMapThroughAllOperations(long seed) {
    var random = new Random(seed);
    var stamps = new HashMap<Long, Long>();
    var gone = new HashSet<Long>();
    RowMarks marks = RowMarks.NONE;
    long floor = 0;
    for (long now = 1; now < 60; now++) {
      var ids = new RowIdSet.Builder();
      int from = random.nextInt(IDS.length);
      int to = Math.min(IDS.length, from + random.nextInt(random.nextInt(5) == 0 ? 20_000 : 20));
      long stamp = now + random.nextInt(4);
      boolean isPurge = random.nextInt(6) == 0;
      for (int at = from; at < to; at += random.nextInt(1, 5)) {
        if (isPurge
            ? stamps.remove(IDS[at]) != null && gone.add(IDS[at])
            : !gone.contains(IDS[at]) && stamps.putIfAbsent(IDS[at], stamp) == null) {
          ids.add(IDS[at]);
        }
      }
      marks = isPurge ? marks.minus(ids.build()) : marks.plus(ids.build(), stamp);
      if (random.nextInt(8) == 0) {
        floor = random.nextLong(floor, now);
        marks = RowMarks.fromBytes(marks.settle(floor).toBytes());
      }
      long asked = random.nextLong(floor, now + 4);
      var expected = new BitSet();
      stamps.forEach((id, marked) -> expected.set((int) (id - BASE), marked <= asked));
      RowIdSet actual = marks.at(asked);
      assertThat(members(actual)).isEqualTo(expected);
      assertThat(actual.size()).isEqualTo(expected.cardinality());
      assertThat(actual.contains(IDS[from])).isEqualTo(expected.get(from));
      assertThat(members(actual.around(IDS[from], BASE + to)).get(from, to))
          .isEqualTo(expected.get(from, to));
    }
  }

  private static BitSet members(RowIdSet set) {
    BitSet members = BitSet.valueOf(set.outside(IDS, IDS.length));
    members.flip(0, IDS.length);
    return members;
  }
}
