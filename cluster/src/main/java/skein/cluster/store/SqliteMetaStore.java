package skein.cluster.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The store of a warehouse that is one process. Reads come from memory and never wait for a write.
/// Leases and history end with the process, and only then: a pause cannot cost a lease here.
public final class SqliteMetaStore implements MetaStore {
  private final SqliteFile file;
  private final History history;
  private final Map<Long, Set<String>> keysByLease = new HashMap<>();
  private long lastLease;

  /// Set once memory and the file may disagree.
  private volatile SqlError.@Nullable Report stopped;

  private SqliteMetaStore(SqliteFile file) {
    this.file = file;
    this.history = file.load();
  }

  /// Makes the file and its directory if they are missing. Fails with 55006 if it is in use.
  public static SqliteMetaStore open(Path file) {
    return new SqliteMetaStore(SqliteFile.open(file));
  }

  @Override
  public Reading read(List<Query> queries) {
    checkRunning();
    Reading reading;
    do {
      reading = history.read(history.revision(), queries);
    } while (reading == null);
    return reading;
  }

  @Override
  public Reading readAt(long revision, List<Query> queries) {
    checkRunning();
    checkArgument(revision > 0 && revision <= history.revision(), "no revision %s", revision);
    Reading reading = history.read(revision, queries);
    if (reading == null) {
      throw Contract.compacted();
    }
    return reading;
  }

  @Override
  public synchronized OptionalLong write(List<Expect> expected, List<Write> writes) {
    checkRunning();
    Contract.checkLimits(expected, writes);
    for (Expect expect : expected) {
      if (Entry.revisionOf(history.latest(expect.key())) != expect.modRevision()) {
        return OptionalLong.empty();
      }
    }
    for (Write write : writes) {
      if (write.lease() != Write.NO_LEASE && !keysByLease.containsKey(write.lease())) {
        throw Contract.leaseEnded();
      }
    }
    apply(writes);
    return OptionalLong.of(history.revision());
  }

  private void apply(List<Write> writes) {
    long revision = history.revision() + 1;
    Map<String, @Nullable Entry> changes = new HashMap<>();
    Map<String, @Nullable Entry> durable = new HashMap<>();
    for (Write write : writes) {
      Entry entry = entry(write, revision);
      changes.put(write.key(), entry);
      durable.put(write.key(), write.lease() == Write.NO_LEASE ? entry : null);
      keysByLease.values().forEach(keys -> keys.remove(write.key()));
      if (write.lease() != Write.NO_LEASE) {
        requireNonNull(keysByLease.get(write.lease())).add(write.key());
      }
    }
    try {
      file.save(revision, durable);
    } catch (SqlError e) {
      stopped = e.hint("Free some space or repair the disk, then restart the server.").report();
      throw e;
    }
    history.append(changes);
  }

  private @Nullable Entry entry(Write write, long revision) {
    if (write.value() == null) {
      return null;
    }
    Entry old = history.latest(write.key());
    return new Entry(
        write.key(), write.value(), old == null ? revision : old.createRevision(), revision);
  }

  @Override
  public synchronized long grantLease(Duration silence) {
    keysByLease.put(++lastLease, new HashSet<>());
    return lastLease;
  }

  @Override
  public synchronized boolean renew(long lease) {
    return keysByLease.containsKey(lease);
  }

  @Override
  public synchronized void revoke(long lease) {
    checkRunning();
    Set<String> keys = keysByLease.remove(lease);
    if (keys != null && !keys.isEmpty()) {
      apply(keys.stream().map(Write::delete).toList());
    }
  }

  @Override
  public synchronized void compact(long revision) {
    checkArgument(revision <= history.revision(), "no revision %s", revision);
    history.compact(revision);
  }

  @Override
  public synchronized void close() {
    stopped = SqlError.of(SqlState.ADMIN_SHUTDOWN, "the metadata store is closed").report();
    file.close();
  }

  private void checkRunning() {
    SqlError.Report reason = stopped;
    if (reason != null) {
      throw SqlError.of(reason);
    }
  }
}
