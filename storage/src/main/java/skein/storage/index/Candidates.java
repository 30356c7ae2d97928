package skein.storage.index;

import java.util.BitSet;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import skein.core.plan.IndexSearch;

/// The rows of one part that an [IndexSearch] lets through, as a bitmap for each row group.
public final class Candidates {
  private final NavigableMap<Integer, BitSet> rowsByGroup = new TreeMap<>();

  private Candidates() {}

  public static Candidates of(
      IndexSearch search, Function<IndexSearch.Key, ? extends Searchable> indexes) {
    var found = new Candidates();
    switch (search) {
      case IndexSearch.Lookup(var key, var ranges) -> {
        Searchable index = indexes.apply(key);
        ranges.forEach(
            range ->
                index.search(
                    range,
                    position ->
                        found
                            .rowsOf(Searchable.groupOf(position))
                            .set(Searchable.rowOf(position))));
      }
      case IndexSearch.AnyOf(var searches) ->
          searches.forEach(part -> found.addAll(of(part, indexes)));
      case IndexSearch.AllOf(var searches) -> {
        found.addAll(of(searches.getFirst(), indexes));
        for (int next = 1; next < searches.size() && !found.rowsByGroup.isEmpty(); next++) {
          found.retainAll(of(searches.get(next), indexes));
        }
      }
      case IndexSearch.JoinKeys _ ->
          throw new IllegalArgumentException("a join's keys were not filled in");
    }
    return found;
  }

  public boolean isEmpty() {
    return rowsByGroup.isEmpty();
  }

  /// The row groups that have any, in order.
  public int[] groups() {
    return rowsByGroup.keySet().stream().mapToInt(Integer::intValue).toArray();
  }

  /// In order.
  public int[] rows(int group) {
    return rowsOf(group).stream().toArray();
  }

  private BitSet rowsOf(int group) {
    return rowsByGroup.computeIfAbsent(group, _ -> new BitSet());
  }

  private void addAll(Candidates other) {
    other.rowsByGroup.forEach((group, rows) -> rowsOf(group).or(rows));
  }

  private void retainAll(Candidates other) {
    rowsByGroup.forEach((group, rows) -> rows.and(other.rowsOf(group)));
    rowsByGroup.values().removeIf(BitSet::isEmpty);
  }
}
