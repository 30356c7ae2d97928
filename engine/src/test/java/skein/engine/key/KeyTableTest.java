package skein.engine.key;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import skein.core.type.SqlType;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

class KeyTableTest {
  private static final List<SqlType> TYPES = List.of(SqlType.BIGINT, SqlType.BIGINT);

  @Test
  void keysWithEqualHashesStayApart() {
    long[] firstHashes = new long[3];
    var firsts = FixedVector.of(1, 2, 3);
    KeyHashes.compute(TYPES.subList(0, 1), new Batch(3, List.of(firsts)), firstHashes);
    // The second column cancels the hash of the first.
    var colliding = new Batch(3, List.of(firsts, FixedVector.of(firstHashes)));
    long[] hashes = new long[3];
    KeyHashes.compute(TYPES, colliding, hashes);
    assertThat(hashes).containsOnly(hashes[0]);

    var table = KeyTable.sharedByReaders(TYPES);
    int[] ids = new int[3];
    table.findOrAdd(new Batch(2, colliding.columns()), ids);
    table.find(colliding, new long[3], ids);
    assertThat(ids).containsExactly(0, 1, -1);

    table.findOrAdd(colliding, ids);
    assertThat(ids).containsExactly(0, 1, 2);
  }
}
