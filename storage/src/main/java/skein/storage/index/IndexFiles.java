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
import java.util.stream.Stream;
import skein.core.error.SqlError;
import skein.core.plan.IndexSearch;
import skein.engine.block.RowGroup;
import skein.storage.disk.ShardDirectory;

/// The stored indexes of one part. Any thread may call.
public final class IndexFiles {
  private static final Pattern NAME = Pattern.compile("(\\d{1,18})-[-\\w]+\\.index(\\.new)?");

  private final ShardDirectory directory;
  private final IndexCache cache;
  private final long partId;
  private final int partChecksum;
  private final Supplier<List<RowGroup>> rows;
  private final Map<String, IndexFile> open = new ConcurrentHashMap<>();

  /// Held while a file is opened, built or removed; searches of open ones go on.
  private final Object changing = new Object();

  /// @param rows all rows of the part, live or not
  public IndexFiles(
      ShardDirectory directory,
      IndexCache cache,
      long partId,
      int partChecksum,
      Supplier<List<RowGroup>> rows) {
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

  /// Builds the index if it is not stored. The caller has the part pinned.
  public RowIndex get(IndexSearch.Key key) {
    String name = nameOf(key);
    IndexFile known = open.get(name);
    if (known != null) {
      return known.index();
    }
    synchronized (changing) {
      IndexFile file =
          open.containsKey(name) ? open.get(name) : openOrBuild(name, new Entries(key));
      open.put(name, file);
      return file.index();
    }
  }

  /// Deletes all other indexes of the part, which no read may still use.
  public void retainOnly(Collection<IndexSearch.Key> keys) {
    Set<String> kept = keys.stream().map(this::nameOf).collect(Collectors.toSet());
    synchronized (changing) {
      stored()
          .filter(name -> !kept.contains(name))
          .forEach(
              name -> {
                Optional.ofNullable(open.remove(name)).ifPresent(IndexFile::evict);
                directory.delete(name);
              });
    }
  }

  /// Never fails: a file that is left behind is an orphan.
  public void deleteAll() {
    try {
      retainOnly(List.of());
    } catch (SqlError _) {
      open.values().forEach(IndexFile::evict);
    }
  }

  /// The size of those that have been used since the shard was opened.
  public long sizeBytes() {
    return open.values().stream().mapToLong(IndexFile::fileBytes).sum();
  }

  private IndexFile openOrBuild(String name, Entries entries) {
    Runnable onDamage =
        () -> {
          directory.delete(name);
          open.remove(name);
        };
    IndexFile stored =
        stored().anyMatch(name::equals)
            ? IndexFile.open(directory, name, entries, partChecksum, cache, onDamage)
            : null;
    if (stored != null) {
      return stored;
    }
    // The name need not be durable: an index that a crash takes away is built again.
    IndexFile.write(directory, name + ".new", entries, partChecksum, entries.pagesOf(rows.get()));
    directory.rename(name + ".new", name);
    IndexFile built = IndexFile.open(directory, name, entries, partChecksum, cache, onDamage);
    if (built == null) {
      throw directory.damaged(name, "it does not read back as it was written");
    }
    return built;
  }

  private Stream<String> stored() {
    return directory.list().stream()
        .filter(name -> name.startsWith(partId + "-") && NAME.matcher(name).matches());
  }

  private String nameOf(IndexSearch.Key key) {
    var name = new StringBuilder().append(partId).append(key.hashed() ? "-hash" : "-btree");
    key.columns().forEach(column -> name.append('-').append(column.id()));
    return name.append(".index").toString();
  }
}
