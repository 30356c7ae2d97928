package skein.engine.scan;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.plan.IndexSearch;

/// Turns the parts of an [IndexSearch] that wait for a join's keys into lookups.
public final class RuntimeSearch {
  /// Past this many build rows the planner has guessed wrong, and a scan is cheaper.
  private static final int MAX_KEYS = 100_000;

  private RuntimeSearch() {}

  /// Null if all rows have to be read.
  public static @Nullable IndexSearch resolve(
      @Nullable IndexSearch search, Map<Integer, KeyFilter> filters) {
    return switch (search) {
      case null -> null;
      case IndexSearch.Lookup _ -> search;
      case IndexSearch.JoinKeys(var index, int filterId) -> lookUp(index, filters.get(filterId));
      case IndexSearch.AllOf(var searches) -> {
        List<IndexSearch> usable = resolveAll(searches, filters);
        yield usable.isEmpty() ? null : new IndexSearch.AllOf(usable);
      }
      case IndexSearch.AnyOf(var searches) -> {
        List<IndexSearch> usable = resolveAll(searches, filters);
        yield usable.size() < searches.size() ? null : new IndexSearch.AnyOf(usable);
      }
    };
  }

  private static List<IndexSearch> resolveAll(
      List<IndexSearch> searches, Map<Integer, KeyFilter> filters) {
    return searches.stream()
        .flatMap(search -> Stream.ofNullable(resolve(search, filters)))
        .toList();
  }

  private static @Nullable IndexSearch lookUp(IndexSearch.Key index, @Nullable KeyFilter filter) {
    if (filter == null || filter.admitsNull() || filter.rowCount() > MAX_KEYS) {
      return null;
    }
    List<IndexSearch.Range> keys =
        IntStream.range(0, filter.rowCount())
            .boxed()
            .flatMap(row -> Stream.ofNullable(filter.column().get(row)))
            .distinct()
            .map(value -> IndexSearch.Range.equalTo(List.of(value)))
            .toList();
    return new IndexSearch.Lookup(index, keys);
  }
}
