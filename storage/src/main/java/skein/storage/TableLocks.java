package skein.storage;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/// Lets one rewrite of a table run at a time. Any thread may unlock.
final class TableLocks {
  private final ReentrantLock guard = new ReentrantLock();
  private final Condition unlocked = guard.newCondition();
  private final Set<Long> locked = ConcurrentHashMap.newKeySet();

  boolean tryLock(long tableId) {
    return locked.add(tableId);
  }

  void lock(long tableId) {
    guard.lock();
    try {
      while (!tryLock(tableId)) {
        unlocked.awaitUninterruptibly();
      }
    } finally {
      guard.unlock();
    }
  }

  void unlock(long tableId) {
    guard.lock();
    try {
      locked.remove(tableId);
      unlocked.signalAll();
    } finally {
      guard.unlock();
    }
  }
}
