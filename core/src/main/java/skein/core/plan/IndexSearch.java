package skein.core.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.value.Datum;

/// Which rows of a scan its table's indexes let through. It only spares work: it may let through
/// more rows than it names, and the scan's filter still decides.
public sealed interface IndexSearch {
  /// An index, as storage knows it.
  record Key(String name, boolean hashed, List<Column> columns) {}

  /// The keys whose first columns equal `prefix` and, if either end is given, whose next column is
  /// from `low` to `high`, both included. Values are held as their columns hold them. For a hash
  /// index the prefix is the whole key.
  record Range(List<Datum> prefix, @Nullable Datum low, @Nullable Datum high) {
    public static Range equalTo(List<Datum> prefix) {
      return new Range(prefix, null, null);
    }
  }

  /// The rows in any of the ranges.
  record Lookup(Key index, List<Range> ranges) implements IndexSearch {}

  /// The rows whose first index column is among the build keys of a [PlanNode.RuntimeFilter], which
  /// makes its join an index nested loop. The engine turns it into a [Lookup] before storage sees
  /// it.
  record JoinKeys(Key index, int filterId) implements IndexSearch {}

  record AllOf(List<IndexSearch> searches) implements IndexSearch {}

  record AnyOf(List<IndexSearch> searches) implements IndexSearch {}
}
