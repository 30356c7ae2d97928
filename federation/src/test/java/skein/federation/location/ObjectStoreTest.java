package skein.federation.location;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import skein.core.catalog.Tablespace;

/// What both kinds of store promise.
class ObjectStoreTest {
  @TempDir static Path root;
  private static LocalS3 s3;

  @BeforeAll
  static void start() throws Exception {
    s3 = new LocalS3(root.resolve("s3"));
  }

  @AfterAll
  static void stop() throws Exception {
    s3.close();
  }

  static Stream<ObjectStore> stores() {
    return tablespaces().map(Locations::open);
  }

  static Stream<Tablespace> tablespaces() {
    return Stream.of(
        s3.tablespace("s3://bucket/a prefix+é/%20"),
        new Tablespace("cold", root.resolve("a dir+é/%20").toUri().toString(), Map.of()));
  }

  @AfterEach
  void leavesNoFiles() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      assertThat(files.filter(Files::isRegularFile)).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("tablespaces")
  void probesWithoutATrace(Tablespace tablespace) {
    Locations.probe(tablespace);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void readsRangesOfSmallAndMultipartObjects(ObjectStore store) {
    for (int size : new int[] {100, S3Store.PART_BYTES, S3Store.PART_BYTES + 100}) {
      var data = new byte[size];
      new Random(size).nextBytes(data);
      put(store, "t/object", data);
      assertThat(store.read("t/object", 0, 7)).isEqualTo(Arrays.copyOf(data, 7));
      assertThat(store.read("t/object", size - 100, 100))
          .isEqualTo(Arrays.copyOfRange(data, size - 100, size));
      store.delete("t/object");
    }
  }

  @ParameterizedTest
  @MethodSource("stores")
  void reportsShortAndMissingObjects(ObjectStore store) {
    put(store, "short", new byte[10]);
    assertThatThrownBy(() -> store.read("short", 5, 6)).hasMessageStartingWith("[XX001]");
    assertThatThrownBy(() -> store.read("short", 50, 6)).hasMessageStartingWith("[XX001]");
    store.delete("short");
    store.delete("short");
    assertThatThrownBy(() -> store.read("short", 0, 1))
        .hasMessageStartingWith("[58P01]")
        .hasMessageContaining(store.address("short"));
  }

  @ParameterizedTest
  @MethodSource("stores")
  void discardsAnUploadThatIsNotCommitted(ObjectStore store) {
    try (ObjectStore.Upload upload = store.create("t/given-up")) {
      upload.write(new byte[S3Store.PART_BYTES + 1], 0, S3Store.PART_BYTES + 1);
      assertThatThrownBy(() -> store.read("t/given-up", 0, 1)).hasMessageStartingWith("[58P01]");
    }
  }

  @ParameterizedTest
  @MethodSource("stores")
  void deletesWhatACrashedUploadLeftAndNothingElse(ObjectStore store) throws IOException {
    var data = new byte[S3Store.PART_BYTES + 1];
    try (ObjectStore.Upload crashed = store.create("t/key");
        ObjectStore.Upload neighbour = store.create("t/key2")) {
      crashed.write(data, 0, data.length);
      neighbour.write(data, 0, data.length);
      store.delete("t/key");
      neighbour.commit();
      assertThat(store.read("t/key2", data.length - 1, 1)).hasSize(1);
      store.delete("t/key2");
      leavesNoFiles();
    }
  }

  @Test
  void namesTheCauseOfARefusalAndNoSecret() {
    assertThatThrownBy(
            () -> Locations.probe(LocalS3.tablespace("s3://bucket", s3.port(), "wrong-secret")))
        .hasMessageStartingWith("[42501]")
        .hasMessageContaining("SignatureDoesNotMatch")
        .hasMessageNotContainingAny("wrong-secret", LocalS3.ACCESS_KEY)
        .hasNoCause();
    assertThatThrownBy(() -> Locations.probe(s3.tablespace("s3://absent")))
        .hasMessageContaining("Create the bucket \"absent\" first.");
  }

  private static void put(ObjectStore store, String key, byte[] data) {
    try (ObjectStore.Upload upload = store.create(key)) {
      upload.write(data, 0, 3);
      upload.write(data, 3, data.length - 3);
      upload.commit();
    }
  }
}
