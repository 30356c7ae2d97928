package skein.storage.index;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import skein.core.plan.IndexSearch;
import skein.core.value.Datum;
import skein.engine.block.RowGroup;
import skein.engine.vector.Batch;

/// One index of some row groups.
public final class RowIndex implements Searchable {
  private final Entries entries;
  private final Batch fences;
  private final IntFunction<Batch> pages;
  private final IntFunction<IndexBloom> blooms;

  RowIndex(
      Entries entries, Batch fences, IntFunction<Batch> pages, IntFunction<IndexBloom> blooms) {
    this.entries = entries;
    this.fences = fences;
    this.pages = pages;
    this.blooms = blooms;
  }

  /// Indexes all rows of `groups`, live or not.
  public static RowIndex inMemory(IndexKey key, List<? extends RowGroup> groups) {
    var entries = new Entries(key);
    List<Batch> pages = entries.pagesOf(groups);
    List<IndexBloom> blooms = IndexBloom.allOf(entries, pages);
    return new RowIndex(entries, entries.fencesOf(pages), pages::get, blooms::get);
  }

  Entries entries() {
    return entries;
  }

  int pageCount() {
    return fences.rowCount() / 2;
  }

  Batch page(int number) {
    return pages.apply(number);
  }

  @Override
  public void search(IndexSearch.Range range, LongConsumer positions) {
    List<Datum> prefix = entries.sortedForm(range.prefix());
    List<Datum> low = extended(prefix, range.low());
    List<Datum> high = extended(prefix, range.high());
    if (!overlaps(low, high)) {
      return;
    }
    if (prefix.size() == entries.keyWidth()) {
      new Cursor().find(prefix, entries.hash(prefix), positions);
    } else {
      scan(low, high, positions);
    }
  }

  /// False only if no entry is from `low` to `high`.
  boolean overlaps(List<Datum> low, List<Datum> high) {
    return pageCount() > 0
        && entries.compare(fences, 0, high) <= 0
        && entries.compare(fences, fences.rowCount() - 1, low) >= 0;
  }

  /// Finds whole keys, which are asked for in rising order.
  final class Cursor {
    private @Nullable IndexBloom bloom;
    private int lastFenceOfBloom;

    void find(List<Datum> key, long hash, LongConsumer positions) {
      if (bloom == null || entries.compare(fences, lastFenceOfBloom, key) < 0) {
        int number = Math.min(firstPage(key), pageCount() - 1) / IndexBloom.PAGES;
        bloom = blooms.apply(number);
        lastFenceOfBloom = 2 * Math.min((number + 1) * IndexBloom.PAGES, pageCount()) - 1;
      }
      if (bloom.mayHold(hash)) {
        scan(key, key, positions);
      }
    }
  }

  private int firstPage(List<Datum> low) {
    return entries.lowerBound(fences, low) / 2;
  }

  private void scan(List<Datum> low, List<Datum> high, LongConsumer positions) {
    for (int number = firstPage(low);
        number < pageCount() && entries.compare(fences, 2 * number, high) <= 0;
        number++) {
      Batch page = page(number);
      int end = entries.upperBound(page, high);
      for (int row = entries.lowerBound(page, low); row < end; row++) {
        positions.accept(entries.position(page, row));
      }
    }
  }

  private static List<Datum> extended(List<Datum> prefix, @Nullable Datum next) {
    return next == null ? prefix : ImmutableList.<Datum>builder().addAll(prefix).add(next).build();
  }
}
