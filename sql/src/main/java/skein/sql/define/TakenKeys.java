package skein.sql.define;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.PartitionBound;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Datum;

/// The keys that the partitions of one table take. It refuses to give a key to a second one.
final class TakenKeys {
  private record Span(@Nullable Datum from, @Nullable Datum to, String partition) {}

  private final Comparator<Datum> order;
  private final NavigableSet<Span> spans;
  private final Map<@Nullable Datum, String> values;

  /// By modulus, and then by remainder.
  private final NavigableMap<Integer, Map<Integer, String>> remainders = new TreeMap<>();

  private @Nullable String fallback;

  TakenKeys(Comparator<Datum> order) {
    this.order = order;
    this.spans = new TreeSet<>(Comparator.comparing(Span::from, Comparator.nullsFirst(order)));
    this.values = new TreeMap<>(Comparator.nullsFirst(order));
  }

  void add(String partition, PartitionBound bound) {
    String rival =
        switch (bound) {
          case PartitionBound.Range(var from, var to) -> add(new Span(from, to, partition));
          case PartitionBound.Listed listed -> add(partition, listed);
          case PartitionBound.Hashed hashed -> add(partition, hashed);
          case PartitionBound.Default _ -> {
            String earlier = fallback;
            fallback = partition;
            yield earlier;
          }
        };
    if (rival != null) {
      throw SqlError.of(
          SqlState.INVALID_OBJECT_DEFINITION,
          "partition \"%s\" would overlap partition \"%s\"",
          partition,
          rival);
    }
  }

  private @Nullable String add(Span span) {
    Span below = spans.floor(span);
    Span above = spans.higher(span);
    spans.add(span);
    if (below != null && reaches(below, span)) {
      return below.partition();
    }
    return above != null && reaches(span, above) ? above.partition() : null;
  }

  private boolean reaches(Span lower, Span upper) {
    return lower.to() == null
        || upper.from() == null
        || order.compare(upper.from(), lower.to()) < 0;
  }

  private @Nullable String add(String partition, PartitionBound.Listed listed) {
    String rival = listed.takesNull() ? values.put(null, partition) : null;
    for (Datum value : listed.values()) {
      rival = rival != null ? rival : values.put(value, partition);
    }
    return rival;
  }

  private @Nullable String add(String partition, PartitionBound.Hashed hashed) {
    int modulus = hashed.modulus();
    for (var entry : remainders.entrySet()) {
      int smaller = Math.min(modulus, entry.getKey());
      if (Math.max(modulus, entry.getKey()) % smaller != 0) {
        throw SqlError.of(
            SqlState.INVALID_OBJECT_DEFINITION,
            "every hash partition modulus must be a factor of the next larger modulus");
      }
      String rival =
          entry.getKey() == smaller
              ? entry.getValue().get(hashed.remainder() % smaller)
              : Iterables.getFirst(
                  Maps.filterKeys(entry.getValue(), other -> other % smaller == hashed.remainder())
                      .values(),
                  null);
      if (rival != null) {
        return rival;
      }
    }
    remainders.computeIfAbsent(modulus, _ -> new TreeMap<>()).put(hashed.remainder(), partition);
    return null;
  }
}
