package skein.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.cluster.store.Entry;
import skein.cluster.store.MetaStore;
import skein.cluster.store.SqliteMetaStore;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Sequence;
import skein.core.type.SqlType;

class SequencesTest {
  private MetaStore store;

  /// Those of two processes.
  private Sequences here;

  private Sequences there;

  @BeforeEach
  void open(@TempDir Path directory) {
    store = SqliteMetaStore.open(directory.resolve("meta.db"));
    here = new Sequences(store);
    there = new Sequences(store);
  }

  @AfterEach
  void close() {
    store.close();
  }

  private static Sequence sequence(long first, long increment, long min, long max, boolean cycles) {
    return new Sequence(
        1,
        new QualifiedName("public", "s"),
        SqlType.BIGINT,
        first,
        first,
        increment,
        min,
        max,
        1,
        cycles,
        null);
  }

  private static Sequence counting() {
    return sequence(1, 1, 1, Long.MAX_VALUE, false);
  }

  private List<Long> take(Sequences from, Sequence sequence, int count) {
    long lastSet = Entry.revisionOf(store.get(Keys.LAST_SEQUENCE_SET));
    return LongStream.generate(() -> from.next(sequence, lastSet)).limit(count).boxed().toList();
  }

  @Test
  void lightUseLeavesNoGapsBetweenProcesses() {
    var values = new ArrayList<Long>();
    for (int round = 0; round < 5; round++) {
      values.addAll(take(here, counting(), 2));
      values.addAll(take(there, counting(), 1));
    }
    assertThat(values).isEqualTo(LongStream.rangeClosed(1, 15).boxed().toList());
  }

  @Test
  void heavyUseCostsFewWritesAndRepeatsNoValue() {
    long before = store.read(List.of()).revision();
    var values = new HashSet<Long>();
    var others = CompletableFuture.supplyAsync(() -> take(there, counting(), 100_000));
    values.addAll(take(here, counting(), 100_000));
    values.addAll(others.join());

    assertThat(values.size()).isEqualTo(200_000);
    assertThat(store.read(List.of()).revision() - before).isLessThan(400);
    assertThat(new Sequences(store).next(counting(), 0)).isGreaterThan(Collections.max(values));
  }

  @Test
  void whatIsLeftOfABlockGoesBack() {
    take(here, counting(), 1000);
    here.releaseAll();

    assertThat(take(there, counting(), 1)).containsExactly(1001L);
  }

  @Test
  void settingOutdatesTheBlocksOfOtherProcesses() {
    take(here, counting(), 1000);

    there.set(counting(), 7, false);
    assertThat(take(here, counting(), 2)).containsExactly(7L, 8L);

    there.set(counting(), 70, true);
    here.releaseAll();
    assertThat(take(here, counting(), 1)).containsExactly(71L);
  }

  @Test
  void anAlteredStepHoldsAtOnce() {
    take(here, counting(), 1000);

    assertThat(take(here, sequence(1, 10, 1, 9999, false), 2)).containsExactly(1010L, 1020L);
  }

  @Test
  void aCounterThatNewBoundsLeaveOutGivesNoValue() {
    take(here, counting(), 3);

    assertThatThrownBy(() -> take(here, sequence(1, 1, 10, 99, false), 1))
        .hasMessageStartingWith("[22023] sequence \"s\" is at 3");
  }

  @Test
  void aSequenceCyclesAtItsEnd() {
    assertThat(take(here, sequence(2, -3, -5, 4, true), 100).subList(90, 96))
        .containsExactly(-5L, 4L, 1L, -2L, -5L, 4L);
  }

  @Test
  void theEndOfBigintIsReachedWithoutOverflow() {
    long step = 1L << 57;
    Sequence wide = sequence(Long.MIN_VALUE, step, Long.MIN_VALUE, Long.MAX_VALUE, false);

    assertThat(take(here, wide, 128)).isSorted().endsWith(Long.MAX_VALUE - step + 1);
    assertThatThrownBy(() -> take(here, wide, 1))
        .hasMessage(
            "[2200H] nextval: reached maximum value of sequence \"s\" (9223372036854775807)");
  }
}
