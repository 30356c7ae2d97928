package skein.segment.lock;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.segment.client.Command;
import skein.segment.client.LockInfo;
import skein.segment.client.LockRequest;

/// The table locks of one segment, granted in the order in which they were asked for. Any thread
/// may call.
public final class TableLocks {
  /// A lock that is held, or is in the queue.
  private record Claim(String transaction, int command, LockRequest lock) {}

  private record Queued(Claim claim, CompletableFuture<Boolean> grant) {}

  /// A table was redefined by the commit at `timestamp`.
  private record Fence(LockRequest lock, long timestamp) {}

  /// Stands for the statements that read outside a transaction. They wait, but hold nothing.
  private static final String NOBODY = "";

  private final int segment;
  private final Waits waits;

  // Kept apart, so that a weak lock costs nothing more for all the other weak ones.
  private final ListMultimap<String, Claim> weak = ArrayListMultimap.create();
  private final ListMultimap<String, Claim> strong = ArrayListMultimap.create();

  private final List<Queued> queue = new ArrayList<>();
  private final List<Fence> fences = new ArrayList<>();
  private long latestFence;

  public TableLocks(int segment, Waits waits) {
    this.segment = segment;
    this.waits = waits;
  }

  /// @param snapshot on which the plan rests, for a lock to write
  public void acquire(LockRequest lock, Waiter waiter, long snapshot, LockRequest.IfHeld ifHeld) {
    Command command = waiter.command();
    var claim =
        command == null
            ? new Claim(NOBODY, 0, lock)
            : new Claim(command.transaction(), command.number(), lock);
    Queued queued = grantOrEnqueue(claim, ifHeld == LockRequest.IfHeld.FAIL);
    if (queued != null) {
      try {
        var obstacle = new Waits.Obstacle(lock.tableId(), lock.mode(), () -> blockersOf(queued));
        waits.await(waiter, obstacle, queued.grant());
      } finally {
        withdraw(queued);
      }
      if (ifHeld == LockRequest.IfHeld.WAIT_AND_START_OVER) {
        backdate(claim);
        throw SqlError.of(
            SqlState.WRITE_CONFLICT,
            "table \"%s\" was locked by a concurrent transaction",
            lock.name());
      }
    }
    if (lock.purpose() == LockRequest.Purpose.WRITE && wasRedefined(lock, snapshot)) {
      throw SqlError.of(
          SqlState.WRITE_CONFLICT,
          "table \"%s\" was changed by a concurrent transaction",
          lock.name());
    }
  }

  private synchronized @Nullable Queued grantOrEnqueue(Claim claim, boolean nowait) {
    if (blockers(claim, queue.size()).isEmpty()) {
      hold(claim);
      return null;
    }
    if (nowait) {
      throw SqlError.of(
          SqlState.LOCK_NOT_AVAILABLE,
          "could not obtain lock on relation \"%s\"",
          claim.lock().name());
    }
    var queued = new Queued(claim, new CompletableFuture<>());
    queue.add(queued);
    return queued;
  }

  private void hold(Claim claim) {
    if (!claim.transaction().equals(NOBODY)) {
      List<Claim> held = (claim.lock().isWeak() ? weak : strong).get(claim.transaction());
      if (held.stream().noneMatch(earlier -> earlier.lock().equals(claim.lock()))) {
        held.add(claim);
      }
    }
  }

  /// Those who hold a conflicting lock, or ask for one among the first `ahead` of the queue.
  private Set<String> blockers(Claim claim, int ahead) {
    var rivals = new ArrayList<>(strong.values());
    if (!claim.lock().isWeak()) {
      rivals.addAll(weak.values());
    }
    if (!claim.transaction().equals(NOBODY)) {
      for (Queued queued : queue.subList(0, ahead)) {
        // To queue behind one who waits for this very transaction would be a deadlock.
        if (!queued.claim().transaction().equals(NOBODY)
            && !holdsAgainst(claim.transaction(), queued.claim().lock())) {
          rivals.add(queued.claim());
        }
      }
    }
    var blockers = new LinkedHashSet<String>();
    for (Claim rival : rivals) {
      if (!rival.transaction().equals(claim.transaction())
          && rival.lock().conflictsWith(claim.lock())) {
        blockers.add(rival.transaction());
      }
    }
    return blockers;
  }

  private boolean holdsAgainst(String transaction, LockRequest lock) {
    return Stream.concat(weak.get(transaction).stream(), strong.get(transaction).stream())
        .anyMatch(held -> held.lock().conflictsWith(lock));
  }

  /// Keeps a lock through the rollback of its command, so that the next try need not queue again. A
  /// rollback to any savepoint before that command still frees it.
  private synchronized void backdate(Claim claim) {
    List<Claim> held = weak.get(claim.transaction());
    if (held.remove(claim)) {
      held.add(new Claim(claim.transaction(), claim.command() - 1, claim.lock()));
    }
  }

  private synchronized Set<String> blockersOf(Queued queued) {
    int position = queue.indexOf(queued);
    return position < 0 ? Set.of() : blockers(queued.claim(), position);
  }

  private synchronized void withdraw(Queued queued) {
    if (queue.remove(queued)) {
      grantQueued();
    }
  }

  private void grantQueued() {
    int position = 0;
    while (position < queue.size()) {
      if (blockers(queue.get(position).claim(), position).isEmpty()) {
        Queued granted = queue.remove(position);
        hold(granted.claim());
        granted.grant().complete(true);
      } else {
        position++;
      }
    }
  }

  private synchronized boolean wasRedefined(LockRequest lock, long snapshot) {
    return latestFence > snapshot
        && fences.stream()
            .anyMatch(fence -> fence.timestamp() > snapshot && fence.lock().overlaps(lock));
  }

  /// Lets go of what the commands from `firstCommand` on have locked.
  public synchronized void release(String transaction, int firstCommand) {
    weak.get(transaction).removeIf(claim -> claim.command() >= firstCommand);
    strong.get(transaction).removeIf(claim -> claim.command() >= firstCommand);
    grantQueued();
  }

  /// Lets go of all locks of a transaction that committed at `timestamp`.
  public synchronized void commit(String transaction, long timestamp) {
    for (Claim claim : strong.get(transaction)) {
      if (claim.lock().purpose() == LockRequest.Purpose.REDEFINE) {
        fences.add(new Fence(claim.lock(), timestamp));
        latestFence = Math.max(latestFence, timestamp);
      }
    }
    release(transaction, 0);
  }

  /// Whether some table has been redefined after `revision`, or is being.
  public synchronized boolean mayBeRedefinedSince(long revision) {
    return latestFence > revision
        || strong.values().stream()
            .anyMatch(claim -> claim.lock().purpose() == LockRequest.Purpose.REDEFINE);
  }

  /// @param floor no plan rests on a snapshot below it any more
  public synchronized void forgetFences(long floor) {
    fences.removeIf(fence -> fence.timestamp() <= floor);
  }

  /// The locks that are held.
  public synchronized List<LockInfo> describe() {
    return Stream.concat(weak.values().stream(), strong.values().stream())
        .map(
            claim ->
                new LockInfo(
                    segment,
                    claim.transaction(),
                    claim.lock().tableId(),
                    claim.lock().mode(),
                    true,
                    List.of()))
        .distinct()
        .toList();
  }
}
