package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.Catalog;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.FunctionCatalog;
import skein.sql.algebra.Rex;

/// Says in conditions, which are never NULL, which rows a partition takes.
public final class PartitionRules {
  private PartitionRules() {}

  /// Whether a row meets the bounds of `partition` and of all tables above it.
  ///
  /// @param columns gives the row's value of a column id
  public static RexNode holds(Catalog catalog, Table partition, IntFunction<RexNode> columns) {
    Table.Parent link = partition.parent();
    if (link == null) {
      return Rex.TRUE;
    }
    var parent = (Table) requireNonNull(catalog.relation(link.tableId()));
    return Rex.and(
        List.of(holds(catalog, parent, columns), takes(catalog, parent, link.bound(), columns)));
  }

  /// Whether a row of `parent` meets the bound of one of its partitions.
  public static RexNode takes(
      Catalog catalog, Table parent, PartitionBound bound, IntFunction<RexNode> columns) {
    RexNode key = columns.apply(requireNonNull(parent.partitioning()).columnId());
    return switch (bound) {
      case PartitionBound.Range(var from, var to) -> {
        var tests = new ArrayList<>(List.of(Rex.isNotNull(key)));
        if (from != null) {
          tests.add(Rex.compare(Comparison.GREATER_OR_EQUAL, key, constant(from, key)));
        }
        if (to != null) {
          tests.add(Rex.compare(Comparison.LESS, key, constant(to, key)));
        }
        yield Rex.and(tests);
      }
      case PartitionBound.Listed(var values, boolean takesNull) -> {
        RexNode isListed =
            values.isEmpty()
                ? Rex.FALSE
                : Rex.inList(key, values.stream().map(value -> constant(value, key)).toList());
        yield takesNull
            ? Rex.or(List.of(Rex.isNull(key), isListed))
            : Rex.and(List.of(Rex.isNotNull(key), isListed));
      }
      case PartitionBound.Hashed(int modulus, int remainder) ->
          Rex.call(
              FunctionCatalog.overloads("in_hash_partition").getFirst(),
              List.of(
                  key,
                  Rex.constant(Datum.of(modulus), SqlType.INTEGER),
                  Rex.constant(Datum.of(remainder), SqlType.INTEGER)),
              SqlType.BOOLEAN);
      case PartitionBound.Default _ ->
          Rex.not(
              Rex.or(
                  catalog.partitions(parent).stream()
                      .map(sibling -> requireNonNull(sibling.parent()).bound())
                      .filter(other -> !other.equals(bound))
                      .map(other -> takes(catalog, parent, other, columns))
                      .toList()));
    };
  }

  private static RexNode constant(Datum value, RexNode key) {
    return Rex.constant(value, Rex.type(key));
  }
}
