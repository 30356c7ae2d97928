package skein.storage.index;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import skein.engine.block.RowGroup;
import skein.engine.vector.Batch;
import skein.storage.disk.ShardDirectory;

/// The stored indexes of one part. Any thread may call.
public final class IndexFiles {
  private static final Pattern NAME = Pattern.compile("(\\d{1,18})-[-\\w]+\\.index(\\.new)?");
  private static final String UNFINISHED = ".new";

  private final ShardDirectory directory;
  private final IndexCache cache;
  private final long partId;
  private final int partChecksum;
  private final Supplier<List<? extends RowGroup>> rows;

  /// By [IndexKey#name].
  private final Map<String, IndexFile> open = new ConcurrentHashMap<>();

  /// The names of the files that there may be.
  private final Set<String> stored = ConcurrentHashMap.newKeySet();

  /// Held while a file is opened or built; searches of open ones go on.
  private final Object opening = new Object();

  /// @param rows all rows of the part, live or not
  public IndexFiles(
      ShardDirectory directory,
      IndexCache cache,
      long partId,
      int partChecksum,
      Supplier<List<? extends RowGroup>> rows) {
    this.directory = directory;
    this.cache = cache;
    this.partId = partId;
    this.partChecksum = partChecksum;
    this.rows = rows;
  }

  /// The part that a file is an index of, if it is one.
  public static OptionalLong partIdOf(String fileName) {
    Matcher name = NAME.matcher(fileName);
    return name.matches() ? OptionalLong.of(Long.parseLong(name.group(1))) : OptionalLong.empty();
  }

  /// Takes over a file that was found when the shard was opened.
  public void adopt(String fileName) {
    if (fileName.endsWith(UNFINISHED)) {
      directory.delete(fileName);
    } else {
      stored.add(fileName);
    }
  }

  /// Builds the index if it is not stored. The caller has the part pinned.
  public RowIndex get(IndexKey key) {
    IndexFile known = open.get(key.name());
    if (known != null) {
      return known.index();
    }
    synchronized (opening) {
      known = open.get(key.name());
      IndexFile file = known != null ? known : openOrBuild(key);
      open.put(key.name(), file);
      return file.index();
    }
  }

  /// Deletes all other indexes of the part, which no read may still use. Never fails: a file that
  /// is left behind is found again when the shard is next opened.
  public void retainOnly(Collection<IndexKey> keys) {
    Set<String> kept = keys.stream().map(key -> fileName(key.name())).collect(Collectors.toSet());
    open.keySet().stream().filter(key -> !kept.contains(fileName(key))).forEach(this::close);
    stored.stream().filter(name -> !kept.contains(name)).forEach(this::delete);
  }

  /// Drops the pages of all from the cache.
  public void evict() {
    open.values().forEach(IndexFile::evict);
  }

  private IndexFile openOrBuild(IndexKey key) {
    String name = fileName(key.name());
    var entries = new Entries(key);
    Runnable onDamage =
        () -> {
          delete(name);
          open.remove(key.name());
        };
    IndexFile file =
        stored.contains(name)
            ? IndexFile.open(directory, name, entries, partChecksum, cache, onDamage)
            : null;
    if (file == null) {
      cache.limitingBuilds(() -> build(name, entries));
      file = IndexFile.open(directory, name, entries, partChecksum, cache, onDamage);
    }
    if (file == null) {
      throw directory.damaged(name, "it does not read back as it was written");
    }
    return file;
  }

  private void build(String name, Entries entries) {
    List<Batch> pages = entries.pagesOf(rows.get());
    try {
      IndexFile.write(directory, name + UNFINISHED, entries, partChecksum, pages);
      // The name need not be durable: an index that a crash takes away is built again.
      stored.add(name);
      directory.rename(name + UNFINISHED, name);
    } catch (RuntimeException | Error e) {
      directory.delete(name + UNFINISHED);
      delete(name);
      throw e;
    }
  }

  private void close(String key) {
    Optional.ofNullable(open.remove(key)).ifPresent(IndexFile::evict);
  }

  private void delete(String name) {
    stored.remove(name);
    directory.delete(name);
  }

  private String fileName(String key) {
    return partId + "-" + key + ".index";
  }
}
