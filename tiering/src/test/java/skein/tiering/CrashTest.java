package skein.tiering;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.storage.PartInfo;

/// The process dies at each call to the disk or a tablespace in turn.
class CrashTest {
  private static final int ROWS = 300;

  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({"local, one", "one, local", "one, two"})
  void aMoveLosesNothingDoublesNothingAndLeavesNothing(String from, String to) throws IOException {
    int calls = 0;
    for (boolean died = true; died; calls++) {
      Path shard = root.resolve("shard" + calls);
      Path objects = root.resolve("objects" + calls);
      Map<String, Tablespace> catalog = catalog(objects);
      try (var segment = new Segment(shard, "ours", catalog)) {
        segment.insert(0, 100);
        segment.move(catalog.get(from));
        segment.insert(100, ROWS);
        segment.move(catalog.get(from));
        segment.insert(ROWS, ROWS + 1);
        died = dies(segment, calls, () -> segment.move(catalog.get(to)));
      }
      try (var segment = new Segment(shard, "ours", catalog)) {
        assertThat(segment.cold.collect(segment.store)).isTrue();
        assertThat(segment.rows()).as("after %d calls", calls).isEqualTo(Segment.rows(0, ROWS + 1));
        assertOnlyLiveObjects(segment, objects);

        segment.move(catalog.get(to));
        assertThat(segment.rows()).isEqualTo(Segment.rows(0, ROWS + 1));
        assertOnlyLiveObjects(segment, objects);
        assertThat(Segment.files(objects.resolve(from))).isEmpty();
        assertThat(to.equals("local") ? segment.info().coldBytes() : segment.info().localBytes())
            .isZero();
      }
    }
    assertThat(calls).isGreaterThan(10);
  }

  @Test
  void aDropLeavesTheWholeTableOrNoObject() throws IOException {
    int calls = 0;
    for (boolean died = true; died; calls++) {
      Path shard = root.resolve("shard" + calls);
      Path objects = root.resolve("objects" + calls);
      Map<String, Tablespace> catalog = catalog(objects);
      try (var segment = new Segment(shard, "ours", catalog)) {
        segment.insert(0, ROWS);
        segment.move(catalog.get("one"));
        Runnable drop =
            () -> {
              segment.store.dropTable(Segment.TABLE.id());
              segment.cold.collect(segment.store);
            };
        died = dies(segment, calls, drop);
      }
      try (var segment = new Segment(shard, "ours", catalog)) {
        segment.cold.collect(segment.store);
        if (segment.store.tables().isEmpty()) {
          assertThat(Segment.files(objects)).isEmpty();
        } else {
          assertThat(segment.rows()).isEqualTo(Segment.rows(0, ROWS));
        }
      }
    }
    assertThat(calls).isGreaterThan(2);
  }

  private static boolean dies(Segment segment, int calls, Runnable work) {
    segment.fuse.blowAfter(calls);
    try {
      work.run();
    } catch (SqlError e) {
      assertThat(segment.fuse.hasBlown()).as(e.getMessage()).isTrue();
    }
    return segment.fuse.hasBlown();
  }

  private static void assertOnlyLiveObjects(Segment segment, Path objects) throws IOException {
    assertThat(Segment.files(objects).stream().mapToLong(file -> file.toFile().length()))
        .containsExactlyInAnyOrderElementsOf(
            segment.info().parts().stream()
                .filter(part -> part.cold() != null)
                .map(PartInfo::coldBytes)
                .toList());
  }

  private static Map<String, Tablespace> catalog(Path objects) {
    return Stream.of("one", "two")
        .collect(
            Collectors.toMap(
                name -> name,
                name -> new Tablespace(name, objects.resolve(name).toUri().toString(), Map.of())));
  }
}
