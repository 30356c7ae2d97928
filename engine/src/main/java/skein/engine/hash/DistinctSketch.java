package skein.engine.hash;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import java.nio.ByteBuffer;
import java.util.Arrays;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.engine.vector.Vector;

/// Estimates how many distinct values other than NULL a column has, with a standard error of 2.5%.
/// One thread uses it at a time.
///
/// Its bytes are a version, then the 1,024 registers of an UltraLogLog over the values'
/// [DistributionHash].
public final class DistinctSketch {
  private static final byte VERSION = 1;
  private static final int INDEX_BITS = 10;
  private static final int SIZE_BYTES = 1 + (1 << INDEX_BITS);

  private final UltraLogLog registers;

  public DistinctSketch() {
    this(UltraLogLog.create(INDEX_BITS));
  }

  private DistinctSketch(UltraLogLog registers) {
    this.registers = registers;
  }

  /// Reads what [#toBytes] wrote; no bytes at all are an empty sketch.
  public static DistinctSketch of(byte[] bytes) {
    if (bytes.length == 0) {
      return new DistinctSketch();
    }
    if (bytes.length != SIZE_BYTES || bytes[0] != VERSION) {
      throw SqlError.of(
          SqlState.DATA_CORRUPTED,
          "a distinct-count sketch has version %d and %d bytes, not version %d and %d bytes",
          bytes[0],
          bytes.length,
          VERSION,
          SIZE_BYTES);
    }
    return new DistinctSketch(UltraLogLog.wrap(Arrays.copyOfRange(bytes, 1, SIZE_BYTES)));
  }

  /// Adds the rows of `column` from `from` up to `to`.
  public void add(SqlType type, Vector column, int from, int to) {
    var hashes = new long[to - from];
    DistributionHash.foldColumn(type, column, from, hashes);
    boolean[] nulls = column.nulls();
    for (int i = 0; i < hashes.length; i++) {
      if (nulls == null || !nulls[from + i]) {
        registers.add(hashes[i]);
      }
    }
  }

  public void merge(DistinctSketch other) {
    registers.add(other.registers);
  }

  public double estimate() {
    return registers.getDistinctCountEstimate();
  }

  public byte[] toBytes() {
    return ByteBuffer.allocate(SIZE_BYTES).put(VERSION).put(registers.getState()).array();
  }
}
