package skein.cluster.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// What both stores promise.
abstract class MetaStoreContract {
  MetaStore store;

  abstract MetaStore openEmpty();

  /// Stops the store as abruptly as it can be, and returns it running again.
  abstract MetaStore restart();

  @BeforeEach
  void open() {
    store = openEmpty();
  }

  @AfterEach
  void close() {
    store.close();
  }

  static Write put(String key, String value) {
    return Write.put(key, value.getBytes(UTF_8));
  }

  static List<String> show(List<Entry> entries) {
    return entries.stream().map(e -> e.key() + "=" + new String(e.value(), UTF_8)).toList();
  }

  List<String> ask(Query query) {
    return show(store.read(List.of(query)).all(0));
  }

  @Test
  void aWriteShowsAllItsKeysAtOneNewRevision() {
    long first = store.write(List.of(put("/a", "1")));
    long second = store.write(List.of(put("/a", "2"), put("/b", "")));

    assertThat(second).isEqualTo(first + 1);
    assertThat(store.read(List.of(Query.key("/none"))).revision()).isEqualTo(second);
    assertThat(store.get("/a").createRevision()).isEqualTo(first);
    assertThat(store.get("/a").modRevision()).isEqualTo(second);
    assertThat(ask(Query.prefix("/"))).containsExactly("/a=2", "/b=");
  }

  @Test
  void queriesSelectByKeyPrefixAndRevision() {
    long old = store.write(List.of(put("/t/2", "b"), put("/t", "x"), put("/u/1", "y")));
    store.write(List.of(put("/t/1", "a"), put("/t/日本", "c")));

    assertThat(ask(Query.key("/t"))).containsExactly("/t=x");
    assertThat(ask(Query.key("/t/"))).isEmpty();
    assertThat(ask(Query.prefix("/t/"))).containsExactly("/t/1=a", "/t/2=b", "/t/日本=c");
    assertThat(ask(Query.keys("/u/"))).containsExactly("/u/1=");
    assertThat(ask(Query.changes("/t/", old))).containsExactly("/t/1=a", "/t/日本=c");
  }

  @Test
  void oneFailedExpectationStopsTheWholeWrite() {
    long revision = store.write(List.of(put("/a", "1")));
    List<Write> writes = List.of(Write.delete("/a"), put("/b", "2"));

    assertThat(store.write(List.of(Expect.absent("/b"), Expect.absent("/a")), writes)).isEmpty();
    assertThat(store.write(List.of(new Expect("/a", revision + 1)), writes)).isEmpty();
    assertThat(ask(Query.prefix("/"))).containsExactly("/a=1");
    assertThat(store.write(List.of(new Expect("/a", revision)), writes)).hasValue(revision + 1);
    assertThat(ask(Query.prefix("/"))).containsExactly("/b=2");
  }

  @Test
  void everyRevisionSinceTheLastCompactionReadsAsItWas() {
    var random = new Random(7);
    var model = new TreeMap<String, String>();
    var history = new TreeMap<Long, List<String>>();
    for (int step = 0; step < 150; step++) {
      String key = "/k" + random.nextInt(6);
      boolean deletes = model.containsKey(key) && random.nextBoolean();
      model.compute(key, (_, _) -> deletes ? null : "v" + random.nextInt(100));
      long revision = store.write(List.of(deletes ? Write.delete(key) : put(key, model.get(key))));
      history.put(revision, model.entrySet().stream().map(Object::toString).toList());
      if (step % 40 == 39) {
        long oldestKept = revision - random.nextInt(20);
        store.compact(oldestKept);
        store.compact(oldestKept - 1);
        history.headMap(oldestKept).clear();
        assertThatThrownBy(() -> store.readAt(oldestKept - 1, List.of(Query.key("/k0"))))
            .hasMessageStartingWith("[72000]");
      }
    }
    history.forEach(
        (revision, keys) ->
            assertThat(show(store.readAt(revision, List.of(Query.prefix("/k"))).all(0)))
                .isEqualTo(keys));
  }

  @Test
  void keysEndWithTheLeaseOfTheirLastPut() {
    long first = store.grantLease(Duration.ofMinutes(1));
    long second = store.grantLease(Duration.ofMinutes(1));
    store.write(List.of(put("/a", "1").under(first), put("/b", "1").under(first)));
    store.write(List.of(put("/b", "2").under(second)));
    assertThat(store.renew(first)).isTrue();

    store.revoke(first);
    store.revoke(first);

    assertThat(store.renew(first)).isFalse();
    assertThat(ask(Query.prefix("/"))).containsExactly("/b=2");
    assertThatThrownBy(() -> store.write(List.of(put("/c", "").under(first))))
        .hasMessageContaining("lease");
  }

  @Test
  void writesUpToTheLimitsPassAndLargerOnesAreRefused() {
    IntFunction<List<Write>> many =
        count -> IntStream.range(0, count).mapToObj(key -> Write.touch("/n" + key)).toList();
    store.write(many.apply(MetaStore.MAX_OPERATIONS));
    for (int key = 0; key < 4; key++) {
      store.write(List.of(Write.put("/big" + key, new byte[MetaStore.MAX_WRITE_BYTES - 5])));
    }

    assertThat(store.read(List.of(Query.prefix("/big"))).all(0)).hasSize(4);
    assertThatThrownBy(() -> store.write(many.apply(MetaStore.MAX_OPERATIONS + 1)))
        .hasMessageStartingWith("[54000]");
    assertThatThrownBy(
            () -> store.write(List.of(Write.put("/big", new byte[MetaStore.MAX_WRITE_BYTES]))))
        .hasMessageStartingWith("[54000]");
  }

  @Test
  void racingCompareAndSetsLoseNoUpdate() {
    store.write(List.of(Write.putJson("/count", 0)));
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int task = 0; task < 24; task++) {
        threads.execute(
            () -> {
              Entry seen;
              do {
                seen = store.get("/count");
              } while (store
                  .write(
                      List.of(Expect.unchanged(seen)),
                      List.of(Write.putJson("/count", seen.json(Integer.class) + 1)))
                  .isEmpty());
            });
      }
    }
    assertThat(ask(Query.key("/count"))).containsExactly("/count=24");
  }

  @Test
  void keysAndTheClockSurviveARestart() {
    long created = store.write(List.of(put("/a", "1"), put("/gone", "")));
    store.write(List.of(put("/a", "2"), put("/empty", "")));
    long last = store.write(List.of(Write.delete("/gone")));

    store = restart();

    assertThat(ask(Query.prefix("/"))).containsExactly("/a=2", "/empty=");
    assertThat(store.get("/a").createRevision()).isEqualTo(created);
    assertThat(store.write(List.of(put("/b", "")))).isEqualTo(last + 1);
  }
}
