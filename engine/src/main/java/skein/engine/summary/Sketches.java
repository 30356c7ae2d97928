package skein.engine.summary;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.engine.hash.DistributionHash;
import skein.engine.vector.Batch;
import skein.engine.vector.Vector;

/// Counts distinct values roughly. A group keeps the hashes of its first few values, so that small
/// groups are small and exact, and then turns them into an UltraLogLog with a standard error of
/// 1.2%. The count does not depend on the order of the rows or on how they were divided.
public final class Sketches implements Summaries {
  private static final int INDEX_BITS = 12;
  private static final int REGISTERS = 1 << INDEX_BITS;

  /// They take fewer bytes than the registers do, which tells the two kinds of state apart.
  private static final int MAX_HASHES = 256;

  private static final int OBJECT_OVERHEAD_BYTES = 32;
  private static final long[] NO_HASHES = {0};

  private final List<SqlType> type;

  /// For each group a table with open addressing that is at most half full. 0 is an empty slot.
  private long[][] hashes = {};

  private int[] hashCounts = {};
  private @Nullable UltraLogLog[] registers = {};
  private long objectBytes;

  Sketches(SqlType type) {
    this.type = List.of(type);
  }

  public static long count(Bytes state) {
    return state.length() < REGISTERS
        ? state.length() / Long.BYTES
        : Math.round(UltraLogLog.wrap(state.toArray()).getDistinctCountEstimate());
  }

  @Override
  public void grow(int capacity) {
    int before = hashes.length;
    hashes = Arrays.copyOf(hashes, capacity);
    Arrays.fill(hashes, before, capacity, NO_HASHES);
    hashCounts = Arrays.copyOf(hashCounts, capacity);
    registers = Arrays.copyOf(registers, capacity);
  }

  @Override
  public void clear(int count) {
    for (int group = 0; group < count; group++) {
      objectBytes -= registers[group] == null ? 0 : REGISTERS + OBJECT_OVERHEAD_BYTES;
      registers[group] = null;
      replaceTable(group, NO_HASHES);
    }
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    Vector column = arguments.column(0);
    long[] given = DistributionHash.hashes(type, arguments);
    for (int row = 0; row < given.length; row++) {
      if (!column.isNull(row)) {
        add(groups[row], given[row] == 0 ? 1 : given[row]);
      }
    }
  }

  private void add(int group, long hash) {
    UltraLogLog sketch = registers[group];
    if (sketch != null) {
      sketch.add(hash);
      return;
    }
    long[] table = hashes[group];
    int slot = (int) hash & (table.length - 1);
    while (table[slot] != 0 && table[slot] != hash) {
      slot = (slot + 1) & (table.length - 1);
    }
    if (table[slot] == hash) {
      return;
    }
    if (hashCounts[group] < table.length / 2) {
      table[slot] = hash;
      hashCounts[group]++;
    } else if (hashCounts[group] == MAX_HASHES) {
      sketch(group).add(hash);
    } else {
      replaceTable(group, new long[Math.max(8, 2 * table.length)]);
      addAll(group, table);
      add(group, hash);
    }
  }

  private void addAll(int group, long[] table) {
    for (long hash : table) {
      if (hash != 0) {
        add(group, hash);
      }
    }
  }

  private void replaceTable(int group, long[] empty) {
    objectBytes += (long) Long.BYTES * (empty.length - hashes[group].length);
    hashes[group] = empty;
    hashCounts[group] = 0;
  }

  /// The group's registers, which take over from its hashes.
  private UltraLogLog sketch(int group) {
    UltraLogLog sketch = registers[group];
    if (sketch == null) {
      sketch = UltraLogLog.create(INDEX_BITS);
      registers[group] = sketch;
      objectBytes += REGISTERS + OBJECT_OVERHEAD_BYTES;
      addAll(group, hashes[group]);
      replaceTable(group, NO_HASHES);
    }
    return sketch;
  }

  @Override
  public void merge(Summaries other, int from, int to) {
    var source = (Sketches) other;
    UltraLogLog sketch = source.registers[from];
    if (sketch == null) {
      addAll(to, source.hashes[from]);
    } else {
      sketch(to).add(sketch);
    }
  }

  @Override
  public void merge(Bytes state, int to) {
    if (state.length() < REGISTERS) {
      addAll(to, WordSummaries.decode(state));
    } else {
      sketch(to).add(UltraLogLog.wrap(state.toArray()));
    }
  }

  @Override
  public @Nullable Bytes state(int group) {
    UltraLogLog sketch = registers[group];
    if (sketch != null) {
      return Bytes.of(sketch.getState());
    }
    var held = new long[hashCounts[group]];
    int count = 0;
    for (long hash : hashes[group]) {
      if (hash != 0) {
        held[count++] = hash;
      }
    }
    return count == 0 ? null : WordSummaries.encode(held, 0, count);
  }

  @Override
  public long sizeBytes() {
    return objectBytes + (long) OBJECT_OVERHEAD_BYTES * hashes.length;
  }
}
