package skein.engine.key;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.ValueOrder;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.BatchBuilder;
import skein.engine.vector.BytesVector;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuffer;

/// Numbers distinct keys from 0, in the order in which they first appear, and keeps them. NULL is a
/// value like any other. Batches have at most [Settings#MAX_BATCH_ROWS] rows.
public final class KeyTable {
  /// An array of this many slots is always cheap enough.
  private static final long FREE_DIRECT_SLOTS = 1 << 18;

  private static final long DIRECT_SLOTS_PER_KEY = 32;
  private static final int MAX_DIRECT_BITS = 28;

  private final List<SqlType> types;
  private final BatchBuilder keys;
  private final List<@Nullable TextCodes> textCodes = new ArrayList<>();
  private final VectorBuffer scratch = new VectorBuffer();

  /// Null once keys have to be hashed.
  private @Nullable KeyPacker packer;

  private WordIndex index = new HashIndex(0);
  private int expectedKeys;

  private KeyTable(List<SqlType> types, boolean codesText) {
    this.types = types;
    this.keys = new BatchBuilder(types, 16);
    types.forEach(
        type -> textCodes.add(codesText && type.kind().isBytes() ? new TextCodes() : null));
    boolean packs =
        types.stream()
            .map(SqlType::kind)
            .allMatch(
                kind ->
                    kind.isBytes()
                        ? codesText && ValueOrder.isSpelledOneWay(kind)
                        : ValueOrder.isByBits(kind));
    this.packer = packs ? KeyPacker.empty(types.size()) : null;
  }

  /// A table that only one thread uses at a time.
  public static KeyTable forOneWorker(List<SqlType> types) {
    return new KeyTable(types, true);
  }

  /// A table in which, once it is filled, several threads can [#find] at once.
  static KeyTable sharedByReaders(List<SqlType> types) {
    return new KeyTable(types, false);
  }

  public int size() {
    return keys.rowCount();
  }

  /// The keys so far; a key's number is its row.
  public Batch keys() {
    return keys.build();
  }

  public long sizeBytes() {
    long bytes = keys.sizeBytes() + index.sizeBytes();
    for (TextCodes codes : textCodes) {
      bytes += codes == null ? 0 : codes.sizeBytes();
    }
    return bytes;
  }

  /// Lays an empty shared table out for `all` the keys to come, of any number.
  void expect(Batch all) {
    expectedKeys = all.rowCount();
    rebuild(packer == null ? null : packer.covering(all));
  }

  /// Writes each key's number to `ids`.
  public void findOrAdd(Batch batch, int[] ids) {
    if (index instanceof HashIndex && packer != null && suitsArray(packer)) {
      rebuild(packer);
    }
    long[] words = scratch.values(batch.rowCount());
    while (packer != null) {
      Batch integers = asIntegers(batch);
      if (integers != null && packer.pack(integers, words)) {
        add(batch, words, ids);
        return;
      }
      rebuild(integers == null ? null : packer.covering(integers));
      words = scratch.values(batch.rowCount());
    }
    KeyHashes.compute(types, batch, words);
    do {
      add(batch, words, ids);
    } while (rehashCollisions(batch, words, ids));
  }

  /// Writes each key's number, or -1, to `ids`.
  ///
  /// @param words scratch space of the caller's
  void find(Batch batch, long[] words, int[] ids) {
    if (packer != null) {
      packer.pack(batch, words);
      index.find(words, batch.rowCount(), ids);
      return;
    }
    KeyHashes.compute(types, batch, words);
    do {
      index.find(words, batch.rowCount(), ids);
    } while (rehashCollisions(batch, words, ids));
  }

  private void add(Batch batch, long[] words, int[] ids) {
    int[] added = scratch.entries(batch.rowCount());
    int addedCount = index.findOrAdd(words, batch.rowCount(), ids, added);
    if (addedCount > 0) {
      keys.append(batch, added, addedCount);
    }
  }

  /// Moves each key whose hash belongs to another key on to its next hash.
  private boolean rehashCollisions(Batch batch, long[] words, int[] ids) {
    BitSet collisions = KeyEquality.mismatches(types, batch, ids, keys.build());
    for (int row = collisions.nextSetBit(0); row >= 0; row = collisions.nextSetBit(row + 1)) {
      words[row] = KeyHashes.after(words[row]);
    }
    return !collisions.isEmpty();
  }

  /// Null if some text has too many values for codes.
  private @Nullable Batch asIntegers(Batch batch) {
    var columns = new ArrayList<Vector>(types.size());
    for (TextCodes codes : textCodes) {
      Vector column = batch.column(columns.size());
      Vector integers =
          codes == null ? column : codes.encode((BytesVector) column, batch.rowCount());
      if (integers == null) {
        return null;
      }
      columns.add(integers);
    }
    return new Batch(batch.rowCount(), columns);
  }

  private boolean suitsArray(KeyPacker candidate) {
    long affordable =
        Math.max(FREE_DIRECT_SLOTS, DIRECT_SLOTS_PER_KEY * Math.max(size(), expectedKeys));
    return candidate.bits() <= MAX_DIRECT_BITS && 1L << candidate.bits() <= affordable;
  }

  /// Indexes the keys again. They are added in their order, so they keep their numbers.
  private void rebuild(@Nullable KeyPacker newPacker) {
    packer = newPacker;
    index =
        newPacker != null && suitsArray(newPacker)
            ? new DirectIndex(newPacker.bits())
            : new HashIndex(Math.max(size(), expectedKeys));
    Batch all = keys.build();
    var buffer = new BatchBuffer();
    int[] ids = new int[Math.min(size(), Settings.MAX_BATCH_ROWS)];
    for (int first = 0; first < size(); first += ids.length) {
      Batch part = buffer.pick(all, Rows.range(first, Math.min(ids.length, size() - first)));
      long[] words = scratch.values(part.rowCount());
      Batch integers = newPacker == null ? null : asIntegers(part);
      if (newPacker == null) {
        KeyHashes.compute(types, part, words);
        ((HashIndex) index).addDistinct(words, part.rowCount());
      } else if (integers != null && newPacker.pack(integers, words)) {
        index.findOrAdd(words, part.rowCount(), ids, scratch.entries(part.rowCount()));
      } else {
        rebuild(null);
        return;
      }
    }
  }
}
