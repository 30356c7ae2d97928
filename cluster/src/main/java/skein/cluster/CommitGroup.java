package skein.cluster;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.cluster.catalog.CatalogCache;
import skein.cluster.store.Expect;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Write;

/// Commits that share one write to the store. The store evaluates all compares before any write, so
/// conflicts among them are found here.
final class CommitGroup {
  /// One transaction's part of the write, valid if the catalog and the map are those of `view`.
  ///
  /// @param stamps the keys to touch, which others in the group may touch too
  /// @param reads the stamps that must not have moved
  record Commit(
      ClusterView view,
      List<Write> writes,
      Set<String> stamps,
      List<Expect> reads,
      boolean editsCatalog) {}

  /// One operation is left for the owner's sequence key.
  private static final int MAX_WRITES = MetaStore.MAX_OPERATIONS - 1;

  private final List<Write> writes = new ArrayList<>();
  private final Set<String> stamps = new LinkedHashSet<>();
  private final Set<Expect> expected = new LinkedHashSet<>();
  private @Nullable Commit first;

  /// Takes `commit` in, unless it has to wait for the next write.
  boolean add(Commit commit) {
    if (first == null) {
      first = commit;
      stamps.add(Keys.LAST_COMMIT);
      expected.add(new Expect(CatalogCache.VERSION_KEY, commit.view().catalogRevision()));
      expected.add(new Expect(Keys.SHARD_MAP, commit.view().mapRevision()));
    } else if (!canShare(first, commit)) {
      return false;
    }
    writes.addAll(commit.writes());
    stamps.addAll(commit.stamps());
    expected.addAll(commit.reads());
    return true;
  }

  private boolean canShare(Commit leader, Commit commit) {
    return !leader.editsCatalog()
        && !commit.editsCatalog()
        && leader.view().catalogRevision() == commit.view().catalogRevision()
        && leader.view().mapRevision() == commit.view().mapRevision()
        && commit.writes().size() + commit.stamps().size() <= room()
        && expected.size() + commit.reads().size() < MetaStore.MAX_OPERATIONS
        && commit.reads().stream().noneMatch(read -> stamps.contains(read.key()));
  }

  /// How many more keys the write has room for.
  int room() {
    return MAX_WRITES - writes.size() - stamps.size();
  }

  List<Expect> expected() {
    return new ArrayList<>(expected);
  }

  List<Write> writes() {
    var all = new ArrayList<>(writes);
    stamps.forEach(key -> all.add(Write.touch(key)));
    return all;
  }
}
