package skein.storage.index;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import skein.core.plan.IndexSearch;

/// The rows of one part that an [IndexSearch] lets through, as a bitmap for each row group.
public final class Candidates {
  /// It ends with the last group that ever had a row.
  private final List<BitSet> rowsByGroup = new ArrayList<>();

  private Candidates() {}

  public static Candidates of(
      IndexSearch search, Function<IndexSearch.Key, ? extends Searchable> indexes) {
    var found = new Candidates();
    switch (search) {
      case IndexSearch.Lookup(var key, var ranges) -> {
        Searchable index = indexes.apply(key);
        ranges.forEach(range -> index.search(range, found::add));
      }
      case IndexSearch.AnyOf(var searches) ->
          searches.forEach(part -> found.combine(of(part, indexes), BitSet::or));
      case IndexSearch.AllOf(var searches) -> {
        found.combine(of(searches.getFirst(), indexes), BitSet::or);
        for (int next = 1; next < searches.size() && !found.isEmpty(); next++) {
          found.combine(of(searches.get(next), indexes), BitSet::and);
        }
      }
      case IndexSearch.JoinKeys _ ->
          throw new IllegalArgumentException("a join's keys were not filled in");
    }
    return found;
  }

  public boolean isEmpty() {
    for (BitSet rows : rowsByGroup) {
      if (!rows.isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /// The row groups that have any, in order.
  public int[] groups() {
    return IntStream.range(0, rowsByGroup.size())
        .filter(group -> !rowsByGroup.get(group).isEmpty())
        .toArray();
  }

  /// In order.
  public int[] rows(int group) {
    return rowsOf(group).stream().toArray();
  }

  private void add(long position) {
    rowsOf(Searchable.groupOf(position)).set(Searchable.rowOf(position));
  }

  private BitSet rowsOf(int group) {
    while (rowsByGroup.size() <= group) {
      rowsByGroup.add(new BitSet(0));
    }
    return rowsByGroup.get(group);
  }

  private void combine(Candidates other, BiConsumer<BitSet, BitSet> operation) {
    int groupCount = Math.max(rowsByGroup.size(), other.rowsByGroup.size());
    for (int group = 0; group < groupCount; group++) {
      operation.accept(rowsOf(group), other.rowsOf(group));
    }
  }
}
