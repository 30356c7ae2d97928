package skein.storage.state;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.plan.PlanNode.Claim;
import skein.storage.log.LogRecord.Change;
import skein.storage.part.Part;
import skein.storage.part.PartDirectory;
import skein.storage.part.StoredRows;
import skein.storage.rowid.RowIdSet;
import skein.storage.rowid.RowMarks;
import skein.storage.stash.StashRun;
import skein.storage.stash.StashedRows;

/// What a transaction without an outcome has done to one table. It is immutable.
///
/// Row ids rise with commands, so the first id of each command tells which rows are whose, in
/// whatever order they are stored.
///
/// @param claims for each [Claim.Mode] in order, the rows by command
/// @param checking rows whose unique keys are being checked: other checks see them, but no read
public record Draft(
    List<Part> parts,
    @Nullable StashRun stash,
    @Nullable Start lastStart,
    List<RowMarks> claims,
    List<StoredRows> checking) {
  static final Draft EMPTY =
      new Draft(
          List.of(),
          null,
          null,
          Collections.nCopies(Claim.Mode.values().length, RowMarks.NONE),
          List.of());

  /// Where the rows of one insertion begin, and those before it.
  public static final class Start {
    private final int command;
    private final long rowId;
    private final @Nullable Start before;

    private Start(int command, long rowId, @Nullable Start before) {
      this.command = command;
      this.rowId = rowId;
      this.before = before;
    }
  }

  public List<StoredRows> rows() {
    var rows = new ArrayList<StoredRows>(parts);
    if (stash != null) {
      rows.add(stash);
    }
    return rows;
  }

  public long stashBytes() {
    return stash == null ? 0 : stash.sizeBytes();
  }

  public boolean writes() {
    return !parts.isEmpty() || stash != null || !deleted().all().isEmpty();
  }

  public RowMarks deleted() {
    return claimed(Claim.Mode.DELETE);
  }

  public RowMarks claimed(Claim.Mode mode) {
    return claims.get(indexOf(mode));
  }

  /// Rows from this id on are those of `command` and later ones.
  public long firstRowId(int command) {
    long first = Long.MAX_VALUE;
    for (Start start = lastStart; start != null && start.command >= command; start = start.before) {
      first = Math.min(first, start.rowId);
    }
    return first;
  }

  public Draft plus(Claim.Mode mode, RowIdSet ids, int command) {
    var changed = new ArrayList<>(claims);
    changed.set(indexOf(mode), claimed(mode).plus(ids, command));
    return new Draft(parts, stash, lastStart, changed, checking);
  }

  /// Notes that `command` adds rows from `rowId` on.
  public Draft starting(int command, long rowId) {
    return new Draft(parts, stash, new Start(command, rowId, lastStart), claims, checking);
  }

  public Draft withRows(List<Part> newParts, @Nullable StashRun newStash) {
    return new Draft(newParts, newStash, lastStart, claims, checking);
  }

  public Draft withChecking(List<StoredRows> rows) {
    return new Draft(parts, stash, lastStart, claims, rows);
  }

  /// Without the claims and starts from `command` on, but with the same rows.
  public Draft before(int command) {
    Start kept = lastStart;
    while (kept != null && kept.command >= command) {
      kept = kept.before;
    }
    return new Draft(
        parts,
        stash,
        kept,
        claims.stream().map(marks -> marks.before(command)).toList(),
        List.of());
  }

  public Change toChange(long tableId) {
    return new Change(
        tableId,
        Lists.transform(parts, Part::file),
        stash == null ? null : StashedRows.of(stash),
        deleted().all().toBytes());
  }

  static Draft of(Change change, PartDirectory directory) {
    StashedRows stashed = change.stashed();
    return EMPTY
        .withRows(
            change.parts().stream().map(directory::open).toList(),
            stashed == null ? null : stashed.toRun())
        .plus(Claim.Mode.DELETE, RowIdSet.fromBytes(change.deleted()), 0);
  }

  private static int indexOf(Claim.Mode mode) {
    return switch (mode) {
      case SHARE -> 0;
      case EXCLUSIVE -> 1;
      case DELETE -> 2;
    };
  }
}
