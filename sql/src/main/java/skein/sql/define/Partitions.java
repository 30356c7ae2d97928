package skein.sql.define;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;
import skein.sql.bind.Binder;
import skein.sql.command.Environment;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;
import skein.sql.syntax.TableShape.Bound;
import skein.sql.syntax.TableShape.DefaultBound;
import skein.sql.syntax.TableShape.ListBound;
import skein.sql.syntax.TableShape.PartitionOf;
import skein.sql.syntax.TableShape.RangeBound;

/// Checks the bound of a new partition against its parent and its siblings.
final class Partitions {
  private final Column key;
  private final Binder binder;

  private Partitions(Column key, Environment environment) {
    this.key = key;
    this.binder = new Binder(environment);
  }

  static PartitionBound bound(PartitionOf partition, Table parent, Environment environment) {
    Table.Partitioning partitioning = parent.partitioning();
    if (partitioning == null) {
      throw SqlError.of(
              SqlState.INVALID_OBJECT_DEFINITION, "\"%s\" is not partitioned", partition.parent())
          .at(partition.parent().at());
    }
    var partitions =
        new Partitions(parent.columns().get(parent.indexOf(partitioning.columnId())), environment);
    try {
      PartitionBound bound = partitions.evaluate(partition.bound(), partitioning.strategy());
      environment.catalog().partitions(parent).forEach(sibling -> partitions.check(bound, sibling));
      return bound;
    } catch (SqlError error) {
      throw error.at(partition.at());
    }
  }

  private PartitionBound evaluate(Bound bound, Table.Strategy strategy) {
    return switch (bound) {
      case DefaultBound _ -> new PartitionBound.Default();
      case RangeBound range when strategy == Table.Strategy.RANGE -> range(range);
      case ListBound list when strategy == Table.Strategy.LIST -> listed(list);
      default ->
          throw SqlError.of(
              SqlState.INVALID_TABLE_DEFINITION,
              "invalid bound specification for a %s partition",
              strategy.name().toLowerCase(Locale.ROOT));
    };
  }

  private PartitionBound range(RangeBound written) {
    if (written.from().size() != 1 || written.to().size() != 1) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION, "FROM and TO must each specify exactly one value");
    }
    Expression from = written.from().getFirst();
    Expression to = written.to().getFirst();
    if (!isWord(from, "maxvalue") && !isWord(to, "minvalue")) {
      var range = new PartitionBound.Range(end(from, "minvalue"), end(to, "maxvalue"));
      if (startsBeforeEndOf(range, range)) {
        return range;
      }
    }
    throw SqlError.of(
        SqlState.INVALID_OBJECT_DEFINITION, "empty range bound specified for partition");
  }

  private static boolean isWord(Expression value, String word) {
    return value instanceof Expression.ColumnName(Name name) && name.toString().equals(word);
  }

  private @Nullable Datum end(Expression value, String unbounded) {
    if (isWord(value, unbounded)) {
      return null;
    }
    Datum end = value(value);
    if (end == null) {
      throw SqlError.of(SqlState.INVALID_OBJECT_DEFINITION, "cannot specify NULL in range bound")
          .at(value.at());
    }
    return end;
  }

  private @Nullable Datum value(Expression value) {
    return binder.constant(value, key, "a partition bound");
  }

  private PartitionBound listed(ListBound written) {
    Set<Datum> values = new TreeSet<>(this::compare);
    boolean takesNull = false;
    for (Expression expression : written.values()) {
      Datum value = value(expression);
      if (value == null) {
        takesNull = true;
      } else {
        values.add(value);
      }
    }
    return new PartitionBound.Listed(List.copyOf(values), takesNull);
  }

  private void check(PartitionBound bound, Table sibling) {
    PartitionBound taken = requireNonNull(sibling.parent()).bound();
    if (overlap(bound, taken)) {
      throw SqlError.of(
          SqlState.INVALID_OBJECT_DEFINITION,
          "the new partition would overlap partition \"%s\"",
          sibling.name().name());
    }
    // The default partition may hold rows that would now belong to the new one.
    if (taken instanceof PartitionBound.Default) {
      throw SqlError.unsupported("adding a partition to a table that has a default partition")
          .hint("Create the default partition last.");
    }
  }

  private boolean overlap(PartitionBound bound, PartitionBound other) {
    if (bound instanceof PartitionBound.Range first
        && other instanceof PartitionBound.Range second) {
      return startsBeforeEndOf(first, second) && startsBeforeEndOf(second, first);
    }
    if (bound instanceof PartitionBound.Listed first
        && other instanceof PartitionBound.Listed second) {
      return (first.takesNull() && second.takesNull())
          || second.values().stream()
              .anyMatch(
                  value -> Collections.binarySearch(first.values(), value, this::compare) >= 0);
    }
    return bound.equals(other);
  }

  private boolean startsBeforeEndOf(PartitionBound.Range range, PartitionBound.Range other) {
    return range.from() == null || other.to() == null || compare(range.from(), other.to()) < 0;
  }

  private int compare(Datum left, Datum right) {
    return ValueOrder.compare(key.type().kind(), left, right);
  }
}
