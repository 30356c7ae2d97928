package skein.sql.logical;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;
import skein.sql.expression.Conditions;
import skein.sql.expression.Conditions.Choice;
import skein.sql.varying.Execution;

/// Finds the partitions that can hold rows which meet a scan's conditions. Only comparisons of the
/// partition key itself with constants count, since those share the order of the bounds.
public final class PartitionPruner {
  private final int keyId;
  private final TypeKind keyKind;
  private final List<Table> siblings;

  private PartitionPruner(Node.Scan scan, Table.Partitioning partitioning, List<Table> siblings) {
    this.keyId = scan.idOf(partitioning.columnId());
    this.keyKind = scan.column(keyId).type().kind();
    this.siblings = siblings;
  }

  /// The tables that the scan must read.
  public static List<Table> leaves(Node.Scan scan, Catalog catalog, Execution constants) {
    if (scan.table().partitioning() == null) {
      return List.of(scan.table());
    }
    var bound =
        new Node.Scan(
            scan.table(), scan.alias(), scan.firstId(), constants.bind(scan.conditions()));
    var leaves = new ArrayList<Table>();
    collect(bound, scan.table(), catalog, leaves);
    return leaves;
  }

  private static void collect(Node.Scan scan, Table table, Catalog catalog, List<Table> leaves) {
    if (table.partitioning() == null) {
      leaves.add(table);
      return;
    }
    var pruner = new PartitionPruner(scan, table.partitioning(), catalog.partitions(table));
    var condition = new Expr.And(scan.conditions());
    for (Table partition : pruner.siblings) {
      if (pruner.mayMeet(boundOf(partition), condition)) {
        collect(scan, partition, catalog, leaves);
      }
    }
  }

  private boolean mayMeet(PartitionBound bound, Expr condition) {
    Choice choice = Conditions.choice(condition);
    if (choice != null && isKey(choice.column())) {
      return choice.values().stream().anyMatch(value -> takes(bound, value));
    }
    return switch (condition) {
      case Expr.And(var operands) -> operands.stream().allMatch(each -> mayMeet(bound, each));
      case Expr.Or(var operands) -> operands.stream().anyMatch(each -> mayMeet(bound, each));
      case Expr.IsNull(var operand) when isKey(operand) -> takes(bound, null);
      case Expr.Compare(var comparison, var left, Expr.Constant(Datum value, _))
          when isKey(left) && value != null ->
          mayMeet(bound, comparison, value);
      default -> true;
    };
  }

  private boolean mayMeet(PartitionBound bound, Comparison comparison, Datum value) {
    return switch (bound) {
      case PartitionBound.Default _, PartitionBound.Hashed _ ->
          comparison != Comparison.NOT_DISTINCT || takes(bound, value);
      case PartitionBound.Listed listed ->
          listed.values().stream().anyMatch(each -> holds(each, comparison, value));
      case PartitionBound.Range(var from, var to) ->
          switch (comparison) {
            case LESS, LESS_OR_EQUAL -> from == null || holds(from, comparison, value);
            case GREATER, GREATER_OR_EQUAL -> to == null || holds(to, Comparison.GREATER, value);
            case EQUAL, NOT_DISTINCT -> takes(bound, value);
            case NOT_EQUAL -> true;
          };
    };
  }

  private boolean takes(PartitionBound bound, @Nullable Datum value) {
    return switch (bound) {
      case PartitionBound.Default _ ->
          siblings.stream()
              .map(PartitionPruner::boundOf)
              .noneMatch(
                  other -> !(other instanceof PartitionBound.Default) && takes(other, value));
      case PartitionBound.Hashed hashed -> hashed.takes(keyKind, value);
      case PartitionBound.Listed listed ->
          value == null ? listed.takesNull() : mayMeet(bound, Comparison.EQUAL, value);
      case PartitionBound.Range(var from, var to) ->
          value != null
              && (from == null || holds(from, Comparison.LESS_OR_EQUAL, value))
              && (to == null || holds(to, Comparison.GREATER, value));
    };
  }

  private boolean holds(Datum left, Comparison comparison, Datum right) {
    return comparison.holdsFor(ValueOrder.compare(keyKind, left, right));
  }

  private boolean isKey(Expr expression) {
    return expression instanceof Expr.Input input && input.index() == keyId;
  }

  private static PartitionBound boundOf(Table partition) {
    return requireNonNull(partition.parent()).bound();
  }
}
