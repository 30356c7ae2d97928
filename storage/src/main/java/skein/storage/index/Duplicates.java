package skein.storage.index;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.sort.MergeSource;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;

/// Finds the keys of new rows that other rows have too. The new rows' indexes are merged, so that
/// their own repeats are neighbours and the other indexes are read in order.
public final class Duplicates {
  /// A row, in the index that has the position `index` among the fresh ones and then the others.
  public record Entry(int index, int group, int row) {
    public static Entry at(int index, long position) {
      return new Entry(index, Searchable.groupOf(position), Searchable.rowOf(position));
    }
  }

  private final Entries entries;
  private final int freshCount;
  private final List<RowIndex> others;
  private final BiConsumer<List<Datum>, List<Entry>> consumer;

  /// The latest key, whose fresh rows may go on in the next batch, and the rows that have it.
  private List<Datum> key = List.of();

  private final List<Entry> rows = new ArrayList<>();

  private Duplicates(
      List<RowIndex> fresh, List<RowIndex> others, BiConsumer<List<Datum>, List<Entry>> consumer) {
    this.entries = fresh.getFirst().entries();
    this.freshCount = fresh.size();
    this.others = others;
    this.consumer = consumer;
  }

  /// Tells `consumer` of each key without NULLs that is in `fresh` and that more than one row has.
  /// All are B-tree indexes of the same columns.
  public static void find(
      List<RowIndex> fresh,
      List<RowIndex> others,
      Cancellation cancellation,
      BiConsumer<List<Datum>, List<Entry>> consumer) {
    if (fresh.isEmpty()) {
      return;
    }
    var search = new Duplicates(fresh, others, consumer);
    List<SqlType> types =
        Stream.concat(search.entries.types().stream(), Stream.of(SqlType.BIGINT)).toList();
    List<BatchSource> sources =
        IntStream.range(0, fresh.size())
            .mapToObj(index -> numberedPages(fresh.get(index), index))
            .toList();
    BatchSource.Reader merged =
        new MergeSource(sources, types, search.entries.order(), Entries.PAGE_ROWS).open();
    for (Batch batch = merged.next(); batch != null; batch = merged.next()) {
      cancellation.check();
      search.check(batch);
    }
    search.report();
  }

  private void check(Batch batch) {
    List<Integer> overlapping = overlapping(batch);
    List<RowIndex.Cursor> cursors =
        overlapping.stream().map(other -> others.get(other).new Cursor()).toList();
    long[] hashes = overlapping.isEmpty() ? new long[0] : entries.hashes(batch);
    long[] indexes = ((FixedVector) batch.columns().getLast()).values();
    for (int row = 0; row < batch.rowCount(); row++) {
      if (rows.isEmpty() || entries.compare(batch, row, key) != 0) {
        report();
        key = leadingValues(batch, row);
        if (key.size() < entries.keyWidth()) {
          continue;
        }
        for (int next = 0; next < cursors.size(); next++) {
          int other = overlapping.get(next);
          cursors
              .get(next)
              .find(key, hashes[row], position -> rows.add(Entry.at(freshCount + other, position)));
        }
      }
      rows.add(Entry.at((int) indexes[row], entries.position(batch, row)));
    }
  }

  private List<Integer> overlapping(Batch batch) {
    List<Datum> low = leadingValues(batch, 0);
    List<Datum> high = leadingValues(batch, batch.rowCount() - 1);
    return IntStream.range(0, others.size())
        .filter(other -> others.get(other).overlaps(low, high))
        .boxed()
        .toList();
  }

  /// The key, up to its first NULL.
  private List<Datum> leadingValues(Batch batch, int row) {
    var values = new ArrayList<Datum>(entries.keyWidth());
    while (values.size() < entries.keyWidth() && !batch.column(values.size()).isNull(row)) {
      values.add(requireNonNull(batch.column(values.size()).get(row)));
    }
    return values;
  }

  private void report() {
    if (rows.size() > 1) {
      consumer.accept(key, List.copyOf(rows));
    }
    rows.clear();
  }

  /// The pages of `index`, with `number` as one more column.
  private static BatchSource numberedPages(RowIndex index, int number) {
    return BatchSource.of(
        Lists.transform(
            IntStream.range(0, index.pageCount()).boxed().toList(),
            pageNumber -> {
              Batch page = index.page(pageNumber);
              long[] numbers = new long[page.rowCount()];
              Arrays.fill(numbers, number);
              var columns = new ArrayList<>(page.columns());
              columns.add(FixedVector.of(numbers));
              return new Batch(page.rowCount(), columns);
            }));
  }
}
