package skein.cluster.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/// All keys with their recent versions, in memory. One thread at a time changes it, and readers
/// take no lock.
final class History {
  /// A key from `revision` on; `entry` is null if the key was deleted.
  private static final class Version {
    final long revision;
    final @Nullable Entry entry;
    volatile @Nullable Version older;

    Version(long revision, @Nullable Entry entry, @Nullable Version older) {
      this.revision = revision;
      this.entry = entry;
      this.older = older;
    }

    @Nullable Version asOf(long wanted) {
      Version version = this;
      while (version != null && version.revision > wanted) {
        version = version.older;
      }
      return version;
    }
  }

  private final NavigableMap<String, Version> keys = new ConcurrentSkipListMap<>();
  private volatile long revision;
  private volatile long compacted;

  History(long revision, List<Entry> entries) {
    this.revision = revision;
    this.compacted = revision;
    entries.forEach(entry -> keys.put(entry.key(), new Version(entry.modRevision(), entry, null)));
  }

  long revision() {
    return revision;
  }

  @Nullable Entry latest(String key) {
    Version version = keys.get(key);
    return version == null ? null : version.entry;
  }

  /// Null if `asOf` has been compacted away.
  @Nullable Reading read(long asOf, List<Query> queries) {
    var answers = new ArrayList<List<Entry>>(queries.size());
    for (Query query : queries) {
      answers.add(answer(asOf, query));
    }
    // Checked last, because a compaction may have cut versions off while they were being read.
    return asOf < compacted ? null : new Reading(asOf, answers);
  }

  private List<Entry> answer(long asOf, Query query) {
    var entries = new ArrayList<Entry>();
    for (Map.Entry<String, Version> key : keys.tailMap(query.key(), true).entrySet()) {
      if (!(query.isPrefix()
          ? key.getKey().startsWith(query.key())
          : key.getKey().equals(query.key()))) {
        break;
      }
      Version version = key.getValue().asOf(asOf);
      Entry entry = version == null ? null : version.entry;
      if (entry != null && entry.modRevision() > query.changedAfter()) {
        entries.add(
            query.keysOnly()
                ? new Entry(entry.key(), new byte[0], entry.createRevision(), entry.modRevision())
                : entry);
      }
    }
    return entries;
  }

  /// Shows all changes at once, at the next revision. A null entry deletes its key.
  void append(Map<String, @Nullable Entry> changes) {
    long next = revision + 1;
    changes.forEach((key, entry) -> keys.put(key, new Version(next, entry, keys.get(key))));
    revision = next;
  }

  void compact(long oldestKept) {
    if (oldestKept <= compacted) {
      return;
    }
    compacted = oldestKept;
    keys.forEach(
        (key, newest) -> {
          Version oldest = newest.asOf(oldestKept);
          if (oldest != null) {
            oldest.older = null;
          }
          if (newest.revision <= oldestKept && newest.entry == null) {
            keys.remove(key);
          }
        });
  }
}
