package skein.storage.part;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import skein.storage.disk.ShardDirectory;

/// What the parts of one shard share.
public final class PartDirectory {
  /// Parts that are being written beyond these are closed after each row group.
  private static final int MAX_OPEN_FILES = 64;

  private final ShardDirectory directory;
  private final BlockCache cache;
  private final ColdObject.Opener coldOpener;
  private final AtomicLong lastId = new AtomicLong();
  private final Semaphore openFiles = new Semaphore(MAX_OPEN_FILES);
  private final Multiset<String> heldObjects = ConcurrentHashMultiset.create();

  public PartDirectory(ShardDirectory directory, BlockCache cache, ColdObject.Opener coldOpener) {
    this.directory = directory;
    this.cache = cache;
    this.coldOpener = coldOpener;
  }

  public static boolean isPartFile(String name) {
    return name.endsWith(PartFile.SUFFIX);
  }

  public ShardDirectory directory() {
    return directory;
  }

  /// An id for a part or for stashed rows.
  public long newId() {
    return lastId.incrementAndGet();
  }

  public long lastId() {
    return lastId.get();
  }

  /// Tells of an id that the log names, so that it is not given out again.
  public void reserveId(long id) {
    lastId.accumulateAndGet(id, Math::max);
  }

  /// The names of the cold objects that a part or an upload still uses, once for each user.
  public Multiset<String> heldObjects() {
    return heldObjects;
  }

  /// Deletes all part files but those of `kept`. Nothing may be writing.
  public void removeOrphans(Stream<Part> kept) {
    Set<String> names = kept.map(part -> PartFile.name(part.id())).collect(Collectors.toSet());
    directory.list().stream()
        .filter(name -> isPartFile(name) && !names.contains(name))
        .forEach(directory::delete);
  }

  BlockCache cache() {
    return cache;
  }

  ColdObject.Opener coldOpener() {
    return coldOpener;
  }

  Semaphore openFiles() {
    return openFiles;
  }
}
