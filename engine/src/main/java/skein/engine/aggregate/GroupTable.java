package skein.engine.aggregate;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.engine.key.KeyTable;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.pipeline.RangeSource;
import skein.engine.pipeline.Turns;
import skein.engine.spill.Allowance;
import skein.engine.state.GroupStates;
import skein.engine.state.Results;
import skein.engine.state.StateLayout;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;
import skein.engine.vector.VectorBuffer;

/// Groups with their keys and states. One thread changes it, and any may then read it.
final class GroupTable implements AutoCloseable {
  /// Null for an aggregate without keys, which has the one group 0.
  private final @Nullable KeyTable keys;

  private final GroupStates states;
  private final Allowance allowance;
  private final VectorBuffer groups = new VectorBuffer();

  GroupTable(List<SqlType> keyTypes, StateLayout layout, Allowance allowance) {
    keys = keyTypes.isEmpty() ? null : KeyTable.forOneWorker(keyTypes);
    states = new GroupStates(layout);
    states.ensureGroups(size());
    this.allowance = allowance;
  }

  int size() {
    return keys == null ? 1 : keys.size();
  }

  Batch keys() {
    return keys == null ? new Batch(1, List.of()) : keys.keys();
  }

  GroupStates states() {
    return states;
  }

  /// The group of each key, which is added if it is new. The array is valid until the next call.
  int[] groupsOf(Batch batch) {
    int[] ids = groups.entries(batch.rowCount());
    if (keys != null) {
      keys.findOrAdd(batch, ids);
      states.ensureGroups(keys.size());
    }
    return ids;
  }

  /// Whether the table may stay in memory.
  ///
  /// @param grows whether it also needs room to double, or to be merged into
  boolean fits(boolean grows) {
    long bytes = states.sizeBytes() + (keys == null ? 0 : keys.sizeBytes());
    if (size() <= 1) {
      allowance.require(bytes);
      return true;
    }
    return allowance.covers(grows ? 2 * bytes : bytes);
  }

  /// Folds in the groups of `other` that `chosen` names.
  void merge(GroupTable other, int[] chosen, Cancellation cancellation) {
    Batch otherKeys = other.keys();
    var buffer = new BatchBuffer();
    int[] from = new int[Math.min(chosen.length, Settings.MAX_BATCH_ROWS)];
    for (int first = 0; first < chosen.length; first += from.length) {
      Turns.giveWay(cancellation);
      int count = Math.min(from.length, chosen.length - first);
      System.arraycopy(chosen, first, from, 0, count);
      states.merge(
          other.states, from, groupsOf(buffer.pick(otherKeys, Rows.of(from, count))), count);
    }
  }

  BatchSource toSource(boolean isSerial, QueryContext context) {
    Batch allKeys = keys();
    return new RangeSource(
        size(),
        isSerial,
        context,
        () -> {
          var buffer = new BatchBuffer();
          return range -> {
            var columns = new ArrayList<>(buffer.pick(allKeys, range).columns());
            columns.addAll(Results.of(states, range.first(), range.count()));
            return new Batch(range.count(), columns);
          };
        });
  }

  @Override
  public void close() {
    allowance.close();
  }
}
