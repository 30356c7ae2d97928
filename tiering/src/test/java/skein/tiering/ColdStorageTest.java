package skein.tiering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.nio2blob.FilesystemNio2BlobStore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.core.catalog.Column;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.engine.block.RowGroup;
import skein.engine.pipeline.Cancellation;
import skein.storage.TableRead;
import skein.storage.Visibility;

/// A real shard, with its cold parts on S3Proxy.
class ColdStorageTest {
  private static final int ROWS = 3 * RowGroup.MAX_ROWS;
  private static final String SECRET = "test-secret-key";

  @TempDir Path root;
  private final Map<String, Tablespace> catalog = new HashMap<>();
  private Path bucket;
  private S3Proxy s3;
  private Tablespace cold;
  private Segment segment;

  @BeforeEach
  void start() throws Exception {
    bucket = Files.createDirectories(root.resolve("s3/bucket"));
    s3 =
        S3Proxy.builder()
            .blobStore(new FilesystemNio2BlobStore(root.resolve("s3").toString()))
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, "id", SECRET)
            .stopTimeout(0)
            .build();
    s3.start();
    cold = define("s3://bucket/lake", SECRET);
    segment = new Segment(root.resolve("shard"), "ours", catalog);
  }

  @AfterEach
  void stop() throws Exception {
    segment.close();
    s3.stop();
  }

  private Tablespace define(String location, String secret) {
    var tablespace =
        new Tablespace(
            "cold",
            location,
            Map.of(
                "endpoint",
                "http://127.0.0.1:" + s3.getPort(),
                "access_key",
                "id",
                "secret_key",
                secret));
    catalog.put("cold", tablespace);
    return tablespace;
  }

  private void restart(String clusterId) {
    segment.close();
    segment = new Segment(root.resolve("shard"), clusterId, catalog);
  }

  private long shardBytes() throws IOException {
    return Segment.files(root.resolve("shard")).stream()
        .mapToLong(file -> file.toFile().length())
        .sum();
  }

  @Test
  void aVacuumReplacesAnObjectThatHasEnoughDeadRows() throws IOException {
    segment.insert(0, ROWS);
    segment.move(cold);
    List<Path> before = Segment.files(bucket);
    segment.delete(10, RowGroup.MAX_ROWS / 2);
    segment.vacuum(ColdStorage.WASTEFUL_SHARE);
    assertThat(Segment.files(bucket)).isEqualTo(before);

    segment.delete(RowGroup.MAX_ROWS / 2, 2 * RowGroup.MAX_ROWS);
    segment.vacuum(ColdStorage.WASTEFUL_SHARE);
    restart("ours");
    assertThat(Segment.files(bucket)).hasSize(1).doesNotContainAnyElementsOf(before);
    assertThat(segment.info().deletedRows()).isZero();
    assertThat(segment.info().localBytes()).isZero();
    assertThat(segment.rows())
        .isEqualTo(
            Stream.concat(
                    Segment.rows(0, 10).stream(),
                    Segment.rows(2 * RowGroup.MAX_ROWS, ROWS).stream())
                .toList());
  }

  @Test
  void movesRowsOutAndBackAndFreesWhatTheyLeave() throws IOException {
    segment.insert(0, ROWS);
    segment.insert(ROWS, ROWS + 5);
    long hotBytes = shardBytes();
    segment.move(cold);
    assertThat(segment.info().localBytes()).isZero();
    assertThat(shardBytes()).isLessThan(hotBytes / 2);
    List<Path> objects = Segment.files(bucket);
    assertThat(bucket.relativize(Iterables.getOnlyElement(objects)).toString())
        .matches("lake/ours/table-12/shard-3-epoch-7-[-0-9a-f]{36}\\.parquet");
    assertThat(ColdStorage.tablespaceOf(segment.info().parts().getFirst().cold()))
        .isEqualTo("cold");
    for (Path file : Segment.files(root.resolve("shard"))) {
      assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain(SECRET);
    }

    restart("ours");
    segment.move(cold);
    assertThat(Segment.files(bucket)).isEqualTo(objects);
    assertThat(segment.rows()).isEqualTo(Segment.rows(0, ROWS + 5));

    segment.move(null);
    assertThat(segment.info().coldBytes()).isZero();
    assertThat(Segment.files(bucket)).isEmpty();
    assertThat(segment.rows()).isEqualTo(Segment.rows(0, ROWS + 5));
  }

  @Test
  void boundsCostNoRequestAndARowGroupCostsOneOnce() {
    segment.insert(0, ROWS);
    segment.move(cold);
    restart("ours");
    Column id = Segment.TABLE.columns().getFirst();
    try (TableRead read = segment.read()) {
      assertThat(read.rowGroups().stream().map(group -> group.bounds(id).min().asLong()))
          .containsExactly(0L, 32_768L, 65_536L);
      assertThat(segment.fuse.objectReads).hasValue(0);
    }
    assertThat(segment.rows()).isEqualTo(segment.rows()).hasSize(ROWS);
    assertThat(segment.fuse.objectReads).hasValue(3);
  }

  @Test
  void duckDbReadsAColdTable() throws Exception {
    segment.insert(0, ROWS);
    segment.move(cold);
    var properties = new Properties();
    properties.setProperty("autoinstall_known_extensions", "false");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", properties);
        Statement statement = duckDb.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT sum(id), count(kind), max(kind) FROM '"
                    + bucket
                    + "/lake/ours/table-12/*.parquet'")) {
      assertThat(result.next()).isTrue();
      assertThat(result.getLong(1)).isEqualTo(ROWS * (ROWS - 1L) / 2);
      assertThat(result.getLong(2)).isEqualTo(ROWS - Math.ceilDiv(ROWS, 5));
      assertThat(result.getString(3)).isEqualTo("kind 2");
    }
  }

  @Test
  void anOlderSnapshotSeesItsOwnRowsInAnObject() {
    long snapshot = segment.insert(0, 10);
    segment.insert(10, 20);
    segment.move(cold);
    try (TableRead read =
        segment.store.read(Segment.TABLE.id(), Visibility.at(snapshot, _ -> false), null)) {
      assertThat(Segment.rows(read)).isEqualTo(Segment.rows(0, 10));
    }
  }

  @Test
  void deletesADroppedTablesObjectsAfterItsLastReadAndNoOthers() throws IOException {
    segment.insert(0, 10);
    segment.move(cold);
    Path foreign = Files.writeString(bucket.resolve("lake/ours/table-12/notes.parquet"), "theirs");
    try (TableRead read = segment.read()) {
      segment.store.dropTable(Segment.TABLE.id());
      segment.cold.collect(segment.store);
      assertThat(Segment.rows(read)).isEqualTo(Segment.rows(0, 10));
    }
    catalog.clear();
    assertThat(segment.cold.collect(segment.store)).isTrue();
    assertThat(Segment.files(bucket)).containsExactly(foreign);
  }

  @Test
  void aCopyOfTheShardInAnotherClusterDeletesNothing() throws IOException {
    segment.insert(0, 10);
    segment.move(cold);
    restart("copy");
    segment.move(null);
    assertThat(segment.rows()).isEqualTo(Segment.rows(0, 10));
    assertThat(Segment.files(bucket)).hasSize(1);
  }

  @Test
  void deletesNothingThroughAnotherTablespaceOfTheSameName() throws IOException {
    segment.insert(0, 10);
    segment.move(cold);
    segment.store.dropTable(Segment.TABLE.id());
    define("s3://bucket/elsewhere", SECRET);
    restart("ours");
    assertThat(segment.cold.collect(segment.store)).isFalse();
    assertThat(Segment.files(bucket)).hasSize(1);
    define(cold.location(), SECRET);
    assertThat(segment.cold.collect(segment.store)).isTrue();
    assertThat(Segment.files(bucket)).isEmpty();
  }

  @Test
  void aRefusedOrCancelledMoveLeavesTheRowsHot() throws IOException {
    segment.insert(0, 10);
    Tablespace locked = define(cold.location(), "wrong");
    assertThatThrownBy(() -> segment.move(locked)).hasMessageStartingWith("[42501]");
    define(cold.location(), SECRET);
    var cancellation = new Cancellation();
    cancellation.cancel(SqlError.of(SqlState.QUERY_CANCELED, "stop"));
    assertThatThrownBy(
            () -> segment.cold.move(segment.store, 3, 7, Segment.TABLE, cold, cancellation))
        .hasMessage("[57014] stop");
    assertThat(segment.info().coldBytes()).isZero();
    assertThat(segment.rows()).isEqualTo(Segment.rows(0, 10));
    assertThat(Segment.files(bucket)).isEmpty();
  }

  @Test
  void aDamagedOrMissingObjectIsAnErrorUntilItIsRestored() throws IOException {
    segment.insert(0, 1000);
    segment.move(cold);
    restart("ours");
    Path object = Segment.files(bucket).getFirst();
    byte[] good = Files.readAllBytes(object);
    byte[] damaged = good.clone();
    damaged[100] ^= 1;
    Files.write(object, damaged);
    assertThatThrownBy(segment::rows)
        .hasMessageStartingWith("[XX001]")
        .hasMessageContaining("s3://bucket/lake/ours/table-12/");
    assertThatThrownBy(() -> segment.move(null)).hasMessageStartingWith("[XX001]");
    Files.delete(object);
    assertThatThrownBy(segment::rows).hasMessageStartingWith("[58P01]");
    Files.write(object, good);
    assertThat(segment.rows()).isEqualTo(Segment.rows(0, 1000));
  }
}
