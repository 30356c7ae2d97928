package skein.sql.distribution;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.hash.DistributionHash;
import skein.sql.expression.Conditions;
import skein.sql.expression.Conditions.Choice;
import skein.sql.logical.Columns;
import skein.sql.logical.Node;

/// Finds work that concerns only one shard.
record DirectDispatch(Columns columns, int shardCount) {
  /// The shard of all rows that meet the scan's conditions, if those fix the distribution key.
  @Nullable Integer shardOf(Node.Scan scan, List<Integer> keys) {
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

  /// The shard to which all of the rows belong, if there is one.
  @Nullable Integer shardOf(Node.Values values, List<Integer> keys) {
    List<Integer> positions = keys.stream().map(values.ids()::indexOf).toList();
    return onlyShard(
        keys,
        Lists.transform(
            values.rows(), row -> Lists.<Integer, @Nullable Datum>transform(positions, row::get)));
  }

  private @Nullable Integer onlyShard(
      List<Integer> keys, List<? extends List<? extends @Nullable Datum>> rows) {
    List<SqlType> types = columns.types(keys);
    Integer only = null;
    for (List<? extends @Nullable Datum> row : rows) {
      int shard = DistributionHash.shard(types, row, shardCount);
      if (only != null && only != shard) {
        return null;
      }
      only = shard;
    }
    return only;
  }
}
