package skein.storage.index;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.plan.IndexSearch;
import skein.core.value.Datum;
import skein.engine.block.RowGroup;
import skein.engine.vector.Batch;

/// One index of some row groups. Any thread may search it.
public final class RowIndex {
  private final Entries entries;
  private final Batch fences;
  private final IntFunction<Batch> pages;
  private final Supplier<IndexBloom> bloom;

  RowIndex(Entries entries, Batch fences, IntFunction<Batch> pages, Supplier<IndexBloom> bloom) {
    this.entries = entries;
    this.fences = fences;
    this.pages = pages;
    this.bloom = bloom;
  }

  /// Indexes all rows of `groups`, live or not.
  public static RowIndex inMemory(IndexSearch.Key key, List<RowGroup> groups) {
    var entries = new Entries(key);
    List<Batch> pages = entries.pagesOf(groups);
    var bloom = IndexBloom.of(entries, pages);
    return new RowIndex(entries, entries.fencesOf(pages), pages::get, () -> bloom);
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

  IndexBloom bloom() {
    return bloom.get();
  }

  /// Hands over the position of each row in `range`, and of those whose hash is the same.
  void search(IndexSearch.Range range, LongConsumer positions) {
    List<Datum> prefix = entries.sortedForm(range.prefix());
    List<Datum> low = extended(prefix, range.low());
    List<Datum> high = extended(prefix, range.high());
    boolean isWholeKey = prefix.size() == entries.keyWidth();
    if (overlaps(low, high) && (!isWholeKey || bloom().mayHold(entries.hash(prefix)))) {
      scan(low, high, positions);
    }
  }

  /// False only if no entry is from `low` to `high`.
  boolean overlaps(List<Datum> low, List<Datum> high) {
    return pageCount() > 0
        && entries.compare(fences, 0, high) <= 0
        && entries.compare(fences, fences.rowCount() - 1, low) >= 0;
  }

  void scan(List<Datum> low, List<Datum> high, LongConsumer positions) {
    for (int number = entries.lowerBound(fences, low) / 2;
        number < pageCount() && entries.compare(fences, 2 * number, high) <= 0;
        number++) {
      Batch page = page(number);
      for (int row = entries.lowerBound(page, low);
          row < page.rowCount() && entries.compare(page, row, high) <= 0;
          row++) {
        positions.accept(entries.position(page, row));
      }
    }
  }

  private static List<Datum> extended(List<Datum> prefix, @Nullable Datum next) {
    return next == null ? prefix : ImmutableList.<Datum>builder().addAll(prefix).add(next).build();
  }
}
