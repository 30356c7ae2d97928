package skein.storage.rowid;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.storage.encoding.ByteInput;
import skein.storage.encoding.ByteOutput;

/// Row ids that were each marked once, at some stamp: deleted by a commit, say, or locked by a
/// command. It is immutable. It keeps the set of all, and the recent steps by which an earlier set
/// is worked out from that.
public final class RowMarks {
  public static final RowMarks NONE = new RowMarks(RowIdSet.EMPTY, null, 0);

  /// Steps are linked in the order in which they were taken, which is only nearly that of their
  /// stamps.
  private static final class Step {
    final long stamp;
    final byte[] ids;
    final long count;
    final @Nullable Step before;

    /// The highest stamp of this step and those before it.
    final long latest;

    /// And the lowest.
    final long earliest;

    Step(long stamp, byte[] ids, long count, @Nullable Step before) {
      this.stamp = stamp;
      this.ids = ids;
      this.count = count;
      this.before = before;
      this.latest = before == null ? stamp : Math.max(stamp, before.latest);
      this.earliest = before == null ? stamp : Math.min(stamp, before.earliest);
    }
  }

  private final RowIdSet all;
  private final @Nullable Step last;
  private final long settledCount;

  private RowMarks(RowIdSet all, @Nullable Step last, long settledCount) {
    this.all = all;
    this.last = last;
    this.settledCount = settledCount;
  }

  public RowIdSet all() {
    return all;
  }

  /// Whether [#settle] has anything to forget.
  public boolean settlesAt(long floor) {
    return last != null && last.earliest <= floor;
  }

  /// How many ids [#settle] has settled. It only rises, so it tells how much can have changed.
  public long settledCount() {
    return settledCount;
  }

  /// The ids that were marked at or before `stamp`, which is not below a settled one.
  public RowIdSet at(long stamp) {
    if (last == null || last.latest <= stamp) {
      return all;
    }
    var later = new RowIdSet.Builder();
    for (Step step = last; step != null && step.latest > stamp; step = step.before) {
      if (step.stamp > stamp) {
        later.addAll(step.ids);
      }
    }
    return all.minus(later.build());
  }

  /// @param ids none of which is marked yet
  public RowMarks plus(RowIdSet ids, long stamp) {
    return ids.isEmpty()
        ? this
        : new RowMarks(
            all.plus(ids), new Step(stamp, ids.toBytes(), ids.size(), last), settledCount);
  }

  /// Undoes the marks from `stamp` on. Stamps must have been given in order.
  public RowMarks before(long stamp) {
    Step kept = last;
    while (kept != null && kept.stamp >= stamp) {
      kept = kept.before;
    }
    return new RowMarks(at(stamp - 1), kept, settledCount);
  }

  /// Forgets when ids were marked, up to `floor`.
  public RowMarks settle(long floor) {
    long settled = settledCount;
    Step kept = null;
    for (Step step : steps()) {
      if (step.stamp > floor) {
        kept = new Step(step.stamp, step.ids, step.count, kept);
      } else {
        settled += step.count;
      }
    }
    return new RowMarks(all, kept, settled);
  }

  /// Forgets the ids of rows that are gone.
  public RowMarks minus(RowIdSet ids) {
    return new RowMarks(all.minus(ids), last, settledCount);
  }

  /// The form that `docs/formats.md` describes.
  public byte[] toBytes() {
    var out = new ByteOutput(16);
    out.writeSized(all.toBytes());
    for (Step step : steps()) {
      out.writeUnsigned(step.stamp);
      out.writeSized(step.ids);
    }
    return out.toArray();
  }

  public static RowMarks fromBytes(byte[] bytes) {
    var in = new ByteInput(bytes);
    RowIdSet all = RowIdSet.fromBytes(in.readSized());
    Step last = null;
    while (in.remaining() > 0) {
      long stamp = in.readUnsigned();
      byte[] ids = in.readSized();
      last = new Step(stamp, ids, RowIdSet.fromBytes(ids).size(), last);
    }
    return new RowMarks(all, last, 0);
  }

  private List<Step> steps() {
    var steps = new ArrayList<Step>();
    for (Step step = last; step != null; step = step.before) {
      steps.add(step);
    }
    return steps.reversed();
  }
}
