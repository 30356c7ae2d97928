package skein.sql.algebra;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.plan.PlanNode;
import skein.core.plan.PlanNode.Claim;
import skein.core.plan.SortKey;

/// Makes the relations that change or lock stored rows. Each passes on the rows of its input, with
/// their columns, so UPDATE is a projection between [#delete] and [#store].
public final class Writes {
  /// A table, and which columns of the input hold the ids from [Algebra#scanWithRowIds].
  public record Target(Table table, int rowId, int tableId) {}

  /// A table of a FOR UPDATE or FOR SHARE clause.
  public record Lock(Target target, Claim.Mode mode, Claim.Waiting waiting) {}

  private Writes() {}

  /// Stores the first columns of `input`, which are those of `target`.
  ///
  /// @param onlyIf a boolean column that must be true for a row to be stored
  public static RelNode store(
      RelNode input, Table target, @Nullable Integer onlyIf, PlanNode.Arbiters arbiters) {
    return new Write(input, new Write.Storing(target, onlyIf, arbiters));
  }

  /// A row whose id is NULL passes untouched.
  ///
  /// @param refusesRepeats whether meeting a row twice is an error; otherwise the repeat is dropped
  public static RelNode delete(RelNode input, Target target, boolean refusesRepeats) {
    return new Write(
        input,
        new Write.Claiming(
            target, Claim.Mode.DELETE, Claim.Waiting.WAIT, refusesRepeats, List.of(), null));
  }

  /// Sorts and limits as [Algebra#sort] does, and locks the rows that are returned.
  public static RelNode lock(
      RelNode input, List<Lock> locks, List<SortKey> keys, long offset, @Nullable Long count) {
    // Which rows come first is known beforehand only if none can be skipped.
    boolean limitsFirst =
        (count != null || offset > 0)
            && locks.stream().noneMatch(lock -> lock.waiting() == Claim.Waiting.SKIP_LOCKED);
    RelNode locked = limitsFirst ? Algebra.sort(input, keys, offset, count) : input;
    for (int index = 0; index < locks.size(); index++) {
      Lock lock = locks.get(index);
      boolean stops = !limitsFirst && count != null && index == locks.size() - 1;
      Long limit = stops ? LongMath.saturatedAdd(offset, requireNonNull(count)) : null;
      locked =
          new Write(
              locked,
              new Write.Claiming(
                  lock.target(),
                  lock.mode(),
                  lock.waiting(),
                  false,
                  stops ? keys : List.of(),
                  limit));
    }
    return limitsFirst
        ? Algebra.sort(locked, keys, 0, null)
        : Algebra.sort(locked, keys, offset, count);
  }

  /// Computes `test`, which is true or raises an error, for exactly the rows of `input`.
  public static RelNode check(RelNode input, RexNode test) {
    List<RexNode> tested = Rex.inputs(input);
    tested.add(test);
    RelNode checked = new Write(Algebra.project(input, tested, Set.of()), new Write.Checking());
    return Algebra.project(checked, Rex.inputs(input), Set.of());
  }

  /// The number of rows, as the one bigint that a write without RETURNING returns.
  public static RelNode count(RelNode input) {
    return LogicalAggregate.create(
        input, List.of(), ImmutableBitSet.of(), null, List.of(Algebra.COUNT_ROWS));
  }
}
