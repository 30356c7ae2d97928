package skein.storage.rowid;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import java.util.BitSet;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import skein.storage.encoding.ByteInput;
import skein.storage.encoding.ByteOutput;

/// An immutable set of row ids: a bitmap for each page of ids that has any. A changed set shares
/// the pages that stay the same.
public final class RowIdSet {
  public static final RowIdSet EMPTY = new RowIdSet(new long[0], new BitSet[0], 0);

  private static final int PAGE_BITS = 14;
  private static final int PAGE_IDS = 1 << PAGE_BITS;

  /// A page with fewer ids than this is written as a list.
  private static final int LISTED_IDS = PAGE_IDS / 16;

  /// The first `pageCount` are in use; numbers rise, and no page is empty.
  private final long[] numbers;

  private final BitSet[] pages;
  private final int pageCount;

  private RowIdSet(long[] numbers, BitSet[] pages, int pageCount) {
    this.numbers = numbers;
    this.pages = pages;
    this.pageCount = pageCount;
  }

  public boolean isEmpty() {
    return pageCount == 0;
  }

  /// Counts them anew.
  public long size() {
    return Arrays.stream(pages, 0, pageCount).mapToLong(BitSet::cardinality).sum();
  }

  public boolean contains(long id) {
    int page = find(id >> PAGE_BITS, 0);
    return page >= 0 && pages[page].get(offset(id));
  }

  /// A bit for each of the first `count` of `ids` that is not in this set.
  public long[] outside(long[] ids, int count) {
    var bits = new long[Math.ceilDiv(count, Long.SIZE)];
    long number = -1;
    int page = -1;
    for (int row = 0; row < count; row++) {
      if (ids[row] >> PAGE_BITS != number) {
        number = ids[row] >> PAGE_BITS;
        page = find(number, 0);
      }
      if (page < 0 || !pages[page].get(offset(ids[row]))) {
        bits[row / Long.SIZE] |= 1L << row;
      }
    }
    return bits;
  }

  /// The ids from `min` to `max`, and their neighbors in the same pages.
  public RowIdSet around(long min, long max) {
    int from = insertionPoint(find(min >> PAGE_BITS, 0));
    int to = insertionPoint(find((max >> PAGE_BITS) + 1, from));
    if (to - from == pageCount) {
      return this;
    }
    return new RowIdSet(
        Arrays.copyOfRange(numbers, from, to), Arrays.copyOfRange(pages, from, to), to - from);
  }

  public RowIdSet plus(RowIdSet other) {
    if (other.pageCount > pageCount) {
      return other.plus(this);
    }
    return combine(other, BitSet::or);
  }

  public RowIdSet minus(RowIdSet other) {
    return combine(other, BitSet::andNot);
  }

  private RowIdSet combine(RowIdSet other, BiConsumer<BitSet, BitSet> operation) {
    if (other.isEmpty()) {
      return this;
    }
    var newNumbers = new long[pageCount + other.pageCount];
    var newPages = new BitSet[newNumbers.length];
    int count = 0;
    int next = 0;
    for (int changed = 0; changed <= other.pageCount; changed++) {
      boolean isTail = changed == other.pageCount;
      int found = isTail ? pageCount : find(other.numbers[changed], next);
      int kept = insertionPoint(found) - next;
      System.arraycopy(numbers, next, newNumbers, count, kept);
      System.arraycopy(pages, next, newPages, count, kept);
      count += kept;
      next += kept;
      if (!isTail) {
        var page = new BitSet(0);
        if (found >= 0) {
          page.or(pages[next++]);
        }
        operation.accept(page, other.pages[changed]);
        if (!page.isEmpty()) {
          newNumbers[count] = other.numbers[changed];
          newPages[count++] = page;
        }
      }
    }
    return new RowIdSet(newNumbers, newPages, count);
  }

  /// The form that `docs/formats.md` describes.
  public byte[] toBytes() {
    var out = new ByteOutput(16);
    for (int index = 0; index < pageCount; index++) {
      out.writeUnsigned(numbers[index] - (index == 0 ? 0 : numbers[index - 1]));
      BitSet page = pages[index];
      int count = page.cardinality();
      if (count < LISTED_IDS) {
        out.writeUnsigned(count);
        for (int at = page.nextSetBit(0), last = 0;
            at >= 0;
            last = at, at = page.nextSetBit(at + 1)) {
          out.writeUnsigned(at - last);
        }
      } else {
        out.writeUnsigned(0);
        out.writeSized(page.toByteArray());
      }
    }
    return out.toArray();
  }

  public static RowIdSet fromBytes(byte[] bytes) {
    var ids = new Builder();
    ids.addAll(bytes);
    return ids.build();
  }

  /// Quick for sets that share their pages.
  @Override
  public boolean equals(@Nullable Object object) {
    return object == this
        || (object instanceof RowIdSet other
            && Arrays.equals(numbers, 0, pageCount, other.numbers, 0, other.pageCount)
            && Arrays.equals(pages, 0, pageCount, other.pages, 0, other.pageCount));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(Arrays.copyOf(numbers, pageCount));
  }

  private int find(long number, int from) {
    return Arrays.binarySearch(numbers, from, pageCount, number);
  }

  private static int insertionPoint(int found) {
    return found >= 0 ? found : -found - 1;
  }

  private static int offset(long id) {
    return (int) id & (PAGE_IDS - 1);
  }

  /// Collects the ids of one set.
  public static final class Builder {
    private final NavigableMap<Long, BitSet> pages = new TreeMap<>();
    private long lastNumber = -1;
    private BitSet lastPage = new BitSet(0);

    /// False if the id was there already.
    @CanIgnoreReturnValue
    public boolean add(long id) {
      BitSet page = page(id >> PAGE_BITS);
      boolean isNew = !page.get(offset(id));
      page.set(offset(id));
      return isNew;
    }

    /// @param bytes from [RowIdSet#toBytes]
    void addAll(byte[] bytes) {
      var in = new ByteInput(bytes);
      for (long number = 0; in.remaining() > 0; ) {
        number += in.readUnsigned();
        BitSet page = page(number);
        int count = in.readCount(LISTED_IDS);
        if (count == 0) {
          page.or(BitSet.valueOf(in.readSized()));
        }
        for (int at = 0; count > 0; count--) {
          at += in.readCount(PAGE_IDS);
          page.set(at);
        }
      }
    }

    /// The builder must not be used again.
    public RowIdSet build() {
      return pages.isEmpty()
          ? EMPTY
          : new RowIdSet(
              Longs.toArray(pages.keySet()), pages.values().toArray(BitSet[]::new), pages.size());
    }

    private BitSet page(long number) {
      if (number != lastNumber) {
        lastNumber = number;
        lastPage = pages.computeIfAbsent(number, _ -> new BitSet(0));
      }
      return lastPage;
    }
  }
}
