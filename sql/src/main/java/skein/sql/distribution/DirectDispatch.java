package skein.sql.distribution;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.hash.DistributionHash;
import skein.sql.expression.Conditions;
import skein.sql.expression.Conditions.Choice;
import skein.sql.logical.Columns;
import skein.sql.logical.Node;
import skein.sql.varying.Execution;
import skein.sql.varying.Trace;
import skein.sql.varying.Varying;

/// Finds work that concerns only one shard.
record DirectDispatch(Columns columns, int shardCount, Trace trace) {
  /// The shard of all rows that meet the scan's conditions, if those fix the distribution key.
  @Nullable Varying<Integer> shardOf(Node.Scan scan, List<Integer> keys) {
    var choices = new ArrayList<List<Datum>>();
    for (int key : keys) {
      for (Expr condition : scan.conditions()) {
        Choice choice = Conditions.choice(condition);
        if (choice != null
            && choice.column().index() == key
            && (choice.values().size() == 1 || keys.size() == 1)) {
          choices.add(choice.values());
          break;
        }
      }
    }
    return choices.size() == keys.size() ? onlyShard(keys, Lists.cartesianProduct(choices)) : null;
  }

  /// The shard to which all rows of `node` belong, if their keys are constants that tell.
  @Nullable Varying<Integer> shardToStore(Node node, List<Integer> keys) {
    if (node instanceof Node.Unary unary
        && unary.input().columns().contains(ImmutableBitSet.of(keys))) {
      return shardToStore(unary.input(), keys);
    }
    if (node instanceof Node.Values values) {
      List<Integer> positions = keys.stream().map(values.ids()::indexOf).toList();
      return onlyShard(
          keys,
          Lists.transform(
              values.rows(),
              row -> Lists.<Integer, @Nullable Datum>transform(positions, row::get)));
    }
    var key = new ArrayList<@Nullable Datum>();
    for (int id : keys) {
      Expr.Constant constant = constantOf(node, id);
      if (constant == null) {
        return null;
      }
      key.add(constant.value());
    }
    return onlyShard(keys, List.of(key));
  }

  private Expr.@Nullable Constant constantOf(Node node, int column) {
    if (node instanceof Node.Compute compute) {
      for (Node.Assignment assignment : compute.assignments()) {
        if (assignment.id() == column) {
          return assignment.value() instanceof Expr.Constant constant ? constant : null;
        }
      }
    }
    return node instanceof Node.Unary unary ? constantOf(unary.input(), column) : null;
  }

  private @Nullable Varying<Integer> onlyShard(
      List<Integer> keys, List<? extends List<? extends @Nullable Datum>> rows) {
    List<SqlType> types = columns.types(keys);
    int shards = shardCount;
    Varying<OptionalInt> only = trace.compute(values -> onlyShard(types, rows, shards, values));
    return only.test(OptionalInt::isPresent) ? only.map(OptionalInt::getAsInt) : null;
  }

  private static OptionalInt onlyShard(
      List<SqlType> types,
      List<? extends List<? extends @Nullable Datum>> rows,
      int shardCount,
      Execution values) {
    OptionalInt only = OptionalInt.empty();
    for (List<? extends @Nullable Datum> row : rows) {
      int shard = DistributionHash.shard(types, values.resolveRow(row), shardCount);
      if (only.orElse(shard) != shard) {
        return OptionalInt.empty();
      }
      only = OptionalInt.of(shard);
    }
    return only;
  }
}
