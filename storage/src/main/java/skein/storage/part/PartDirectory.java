package skein.storage.part;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import skein.storage.disk.ShardDirectory;
import skein.storage.index.IndexCache;
import skein.storage.index.IndexFiles;
import skein.storage.rowid.RowIds;

/// The parts of one shard, and what they share.
public final class PartDirectory {
  /// Parts that are being written beyond these are closed after each row group.
  private static final int MAX_OPEN_FILES = 64;

  private final ShardDirectory directory;
  private final BlockCache cache;
  private final IndexCache indexCache;
  private final ColdObject.Opener coldOpener;
  private final RowIds rowIds;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, Part> parts = new ConcurrentHashMap<>();
  private final Semaphore openFiles = new Semaphore(MAX_OPEN_FILES);
  private final Multiset<String> heldObjects = ConcurrentHashMultiset.create();

  public PartDirectory(
      ShardDirectory directory,
      BlockCache cache,
      IndexCache indexCache,
      ColdObject.Opener coldOpener,
      RowIds rowIds) {
    this.directory = directory;
    this.cache = cache;
    this.indexCache = indexCache;
    this.coldOpener = coldOpener;
    this.rowIds = rowIds;
  }

  public static boolean isPartFile(String name) {
    return name.endsWith(PartFile.SUFFIX);
  }

  public ShardDirectory directory() {
    return directory;
  }

  public RowIds rowIds() {
    return rowIds;
  }

  public long lastId() {
    return lastId.get();
  }

  /// Tells of an id that the log names, so that it is not given out again.
  public void reserveId(long id) {
    lastId.accumulateAndGet(id, Math::max);
  }

  /// The one [Part] of a file. It starts with one pin, which passes from owner to owner.
  public Part open(PartFile file) {
    return parts.computeIfAbsent(
        file.id(),
        id -> {
          reserveId(id);
          if (file.cold() != null) {
            heldObjects.add(file.cold().location());
          }
          return new Part(this, file);
        });
  }

  /// The names of the cold objects that a part or an upload still uses, once for each user.
  public Multiset<String> heldObjects() {
    return heldObjects;
  }

  /// Hands the open parts their index files, and deletes the files of all other parts. Nothing may
  /// be writing.
  public void sortOutFiles() {
    Set<String> kept = parts.keySet().stream().map(PartFile::name).collect(Collectors.toSet());
    for (String name : directory.list()) {
      OptionalLong indexed = IndexFiles.partIdOf(name);
      Part owner = indexed.isPresent() ? parts.get(indexed.getAsLong()) : null;
      if (owner != null) {
        owner.indexes().adopt(name);
      } else if (indexed.isPresent() || (isPartFile(name) && !kept.contains(name))) {
        directory.delete(name);
      }
    }
  }

  /// Drops all that the caches hold of the shard.
  public void evictAll() {
    parts.values().forEach(Part::evict);
  }

  long newId() {
    return lastId.incrementAndGet();
  }

  void remove(Part part) {
    parts.remove(part.id());
    directory.delete(PartFile.name(part.id()));
    ColdObject cold = part.file().cold();
    if (cold != null) {
      heldObjects.remove(cold.location());
    }
  }

  BlockCache cache() {
    return cache;
  }

  IndexCache indexCache() {
    return indexCache;
  }

  ColdObject.Opener coldOpener() {
    return coldOpener;
  }

  Semaphore openFiles() {
    return openFiles;
  }
}
