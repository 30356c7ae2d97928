package skein.sql.define;

import com.google.common.base.Ascii;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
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
import skein.sql.syntax.Bound;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;

/// Works out the bounds of a table's partitions from what was written.
final class Bounds {
  private final Workspace workspace;
  private final Table.Strategy strategy;
  private final Column key;

  Bounds(Workspace workspace, Table parent) {
    Table.Partitioning partitioning = requirePartitioned(parent);
    this.workspace = workspace;
    this.strategy = partitioning.strategy();
    this.key = parent.column(partitioning.columnId());
  }

  static Table.Partitioning requirePartitioned(Table table) {
    if (table.partitioning() == null) {
      throw SqlError.of(
          SqlState.INVALID_OBJECT_DEFINITION,
          "table \"%s\" is not partitioned",
          table.name().name());
    }
    return table.partitioning();
  }

  Column key() {
    return key;
  }

  Comparator<Datum> order() {
    return (left, right) -> ValueOrder.compare(key.type().kind(), left, right);
  }

  PartitionBound evaluate(Bound bound) {
    try {
      return switch (bound) {
        case Bound.Default _ when strategy != Table.Strategy.HASH -> new PartitionBound.Default();
        case Bound.Range range when strategy == Table.Strategy.RANGE -> range(range);
        case Bound.Listed list when strategy == Table.Strategy.LIST -> listed(list);
        case Bound.Hashed hashed when strategy == Table.Strategy.HASH -> hashed(hashed);
        default -> throw unsuitable();
      };
    } catch (SqlError error) {
      throw error.at(bound.at());
    }
  }

  void requireRanges() {
    if (strategy != Table.Strategy.RANGE) {
      throw unsuitable();
    }
  }

  private SqlError unsuitable() {
    return SqlError.of(
        SqlState.INVALID_TABLE_DEFINITION,
        "invalid bound specification for a %s partition",
        Ascii.toLowerCase(strategy.name()));
  }

  private PartitionBound range(Bound.Range written) {
    if (written.from().size() != 1 || written.to().size() != 1) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION, "FROM and TO must each specify exactly one value");
    }
    Expression from = written.from().getFirst();
    Expression to = written.to().getFirst();
    if (isWord(from, "maxvalue") || isWord(to, "minvalue")) {
      throw emptyRange();
    }
    return range(
        isWord(from, "minvalue") ? null : end(from), isWord(to, "maxvalue") ? null : end(to));
  }

  PartitionBound.Range range(@Nullable Datum from, @Nullable Datum to) {
    if (from != null && to != null && order().compare(from, to) >= 0) {
      throw emptyRange();
    }
    return new PartitionBound.Range(from, to);
  }

  private static SqlError emptyRange() {
    return SqlError.of(
        SqlState.INVALID_OBJECT_DEFINITION, "empty range bound specified for partition");
  }

  private static boolean isWord(Expression value, String word) {
    return value instanceof Expression.ColumnName(Name name) && name.toString().equals(word);
  }

  Datum end(Expression value) {
    Datum end = value(value);
    if (end == null) {
      throw SqlError.of(SqlState.INVALID_OBJECT_DEFINITION, "cannot specify NULL in range bound")
          .at(value.at());
    }
    return end;
  }

  @Nullable Datum value(Expression value) {
    return new Binder(workspace.original()).constant(value, key, "a partition bound");
  }

  private PartitionBound listed(Bound.Listed written) {
    Set<Datum> values = new TreeSet<>(order());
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

  private static PartitionBound hashed(Bound.Hashed written) {
    if (written.remainder() >= written.modulus()) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION,
          "remainder for hash partition must be less than modulus");
    }
    return new PartitionBound.Hashed(written.modulus(), written.remainder());
  }

  /// Whether a bound names a key. That of a default partition names none.
  boolean takes(PartitionBound bound, @Nullable Datum value) {
    return switch (bound) {
      case PartitionBound.Range(var from, var to) ->
          value != null
              && (from == null || order().compare(from, value) <= 0)
              && (to == null || order().compare(value, to) < 0);
      case PartitionBound.Listed(var values, boolean takesNull) ->
          value == null ? takesNull : Collections.binarySearch(values, value, order()) >= 0;
      case PartitionBound.Hashed hashed -> hashed.takes(key.type().kind(), value);
      case PartitionBound.Default _ -> false;
    };
  }
}
