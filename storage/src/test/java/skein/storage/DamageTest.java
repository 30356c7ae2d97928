package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static skein.storage.Rows.assertFails;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.insert;
import static skein.storage.Rows.scan;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import skein.core.catalog.Table;
import skein.core.error.SqlState;
import skein.engine.pipeline.Cancellation;

class DamageTest extends ShardFixture {
  private static final Path LOG = DIRECTORY.resolve("log");

  @Test
  void damageToAnyByteOfAPartIsAnErrorAndSparesOtherTables() {
    Table other = Rows.table(2);
    insert(shard, other, 0, 3, 1);
    insert(shard, TABLE, 0, 50, 2);
    insert(shard, TABLE, 50, 99, 3);
    shard.rewrite(TABLE, new Cancellation()).close();
    byte[] bytes = disk.bytes(partFiles().getFirst());

    for (int at = 0; at < bytes.length; at++) {
      flip(bytes, at);
      reopen();
      assertFails(SqlState.DATA_CORRUPTED, () -> scan(shard, TABLE, 2));
      assertThat(scan(shard, other, LATEST)).isEqualTo(ids(0, 3));
      flip(bytes, at);
      assertThat(scan(shard, TABLE, 2)).isEqualTo(ids(0, 50));
    }
  }

  @Test
  void aShortSwappedOrMissingPartIsAnError() throws IOException {
    insert(shard, TABLE, 0, MANY, 1);
    insert(shard, Rows.table(2), 1, MANY + 1, 2);
    insert(shard, Rows.table(3), 2, MANY + 2, 3);
    List<Path> files = partFiles();
    disk.rename(files.get(1), files.get(0));
    disk.append(files.get(2), 100).close();
    reopen();

    for (long table = 1; table <= 3; table++) {
      Table damaged = Rows.table(table);
      assertFails(SqlState.DATA_CORRUPTED, () -> scan(shard, damaged, LATEST));
      shard.dropTable(table);
    }
    assertThat(partFiles()).isEmpty();
  }

  @Test
  void aMergeDoesNotPassDamageOn() {
    insert(shard, TABLE, 0, MANY, 1);
    flip(disk.bytes(partFiles().getFirst()), 3);
    for (int timestamp = 2; timestamp <= 4; timestamp++) {
      insert(shard, TABLE, 0, MANY, timestamp);
    }

    shard.maintenance().catchUp(Rows.NEVER);

    assertThat(partFiles()).hasSize(4);
    assertThat(shard.failure()).isNull();
    assertFails(SqlState.DATA_CORRUPTED, () -> scan(shard, TABLE, LATEST));
  }

  @Test
  void damageToAnyAcknowledgedByteOfTheLogIsAnError() throws IOException {
    insert(shard, TABLE, 0, 3, 1);
    reopen();
    insert(shard, TABLE, 3, 6, 2);
    long acknowledged = disk.size(LOG);
    shard.close();
    byte[] bytes = disk.bytes(LOG);

    for (int at = 0; at < acknowledged; at++) {
      flip(bytes, at);
      assertFails(SqlState.DATA_CORRUPTED, this::open);
      flip(bytes, at);
    }
    shard = open();
    assertThat(scan(shard, TABLE, LATEST)).isEqualTo(ids(0, 6));
  }

  @Test
  void aMissingLogIsAnErrorAndKeepsTheParts() throws IOException {
    insert(shard, TABLE, 0, MANY, 1);
    shard.close();
    disk.delete(LOG);

    assertFails(SqlState.DATA_CORRUPTED, this::open);
    assertThat(partFiles()).hasSize(1);
  }

  @Test
  void aNewerFormatIsNamed() {
    insert(shard, TABLE, 0, MANY, 1);
    byte[] part = disk.bytes(partFiles().getFirst());
    part[part.length - 8] = 2;
    reopen();
    assertThatThrownBy(() -> scan(shard, TABLE, 1)).hasMessageContaining("format version 2");

    shard.close();
    disk.bytes(LOG)[4] = 2;
    assertThatThrownBy(this::open).hasMessageContaining("format version 2");
  }

  private static void flip(byte[] bytes, int at) {
    bytes[at] ^= (byte) (1 << (at % 8));
  }
}
