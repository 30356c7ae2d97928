package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.sql.algebra.Rex;
import skein.sql.bind.Namespace.Slot;
import skein.sql.syntax.Expression.FunctionCall;

/// Relates the row before GROUP BY to the row after it, which has the keys and then the aggregates.
///
/// While an expression is being bound it reads both: the grouped row's columns are numbered after
/// those of the ungrouped one.
final class Groups {
  private record Mention(String column, Position at) {}

  private final Stage ungrouped;
  private final int keyCount;
  private final Map<RexNode, Integer> keys = new HashMap<>();
  private final IdentityHashMap<FunctionCall, RexNode> results = new IdentityHashMap<>();
  private final IdentityHashMap<RexNode, Mention> mentions = new IdentityHashMap<>();

  Groups(Stage ungrouped, List<RexNode> keys) {
    this.ungrouped = ungrouped;
    this.keyCount = keys.size();
    for (int index = 0; index < keys.size(); index++) {
      // A constant is better left one: a function may depend on knowing its value.
      if (Rex.asConstant(keys.get(index)) == null) {
        this.keys.putIfAbsent(keys.get(index), index);
      }
    }
  }

  int keyCount() {
    return keyCount;
  }

  Set<RexNode> keys() {
    return keys.keySet();
  }

  /// @param result over [#lift]ed columns
  void provide(FunctionCall call, RexNode result) {
    results.put(call, result);
  }

  /// Numbers a column of the grouped row as expressions that are being bound do.
  RexNode lift(RexNode column) {
    return new RexInputRef(((RexInputRef) column).getIndex() + ungrouped.width(), column.getType());
  }

  @Nullable RexNode result(FunctionCall call) {
    return results.get(call);
  }

  /// A column of the ungrouped row, which has to end up within a key.
  RexNode ungrouped(Slot slot, Position at) {
    RexNode column = ungrouped.column(slot.index());
    mentions.put(column, new Mention(slot.name(), at));
    return column;
  }

  /// The position of the key that is a column of the ungrouped row, for a subquery that reads it.
  int key(Slot slot, Position at) {
    Integer key = keys.get(ungrouped.column(slot.index()));
    if (key == null) {
      throw SqlError.of(
              SqlState.GROUPING_ERROR,
              "subquery uses ungrouped column \"%s\" from outer query",
              slot.name())
          .at(at);
    }
    return key;
  }

  /// The expression over the grouped row alone.
  RexNode regroup(RexNode bound) {
    return bound.accept(new Regrouper());
  }

  private final class Regrouper extends RexShuttle {
    private RexNode keyOr(RexNode node, Supplier<RexNode> otherwise) {
      Integer key = keys.get(node);
      return key == null ? otherwise.get() : Rex.input(key, Rex.type(node));
    }

    @Override
    public RexNode visitCall(RexCall call) {
      return keyOr(call, () -> super.visitCall(call));
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subquery) {
      return keyOr(subquery, () -> super.visitSubQuery(subquery));
    }

    @Override
    public RexNode visitFieldAccess(RexFieldAccess outerColumn) {
      return outerColumn;
    }

    @Override
    public RexNode visitInputRef(RexInputRef column) {
      if (column.getIndex() >= ungrouped.width()) {
        return new RexInputRef(column.getIndex() - ungrouped.width(), column.getType());
      }
      return keyOr(
          column,
          () -> {
            Mention mention = requireNonNull(mentions.get(column));
            throw SqlError.of(
                    SqlState.GROUPING_ERROR,
                    "column \"%s\" must appear in the GROUP BY clause or be used in an aggregate function",
                    mention.column())
                .at(mention.at());
          });
    }
  }
}
