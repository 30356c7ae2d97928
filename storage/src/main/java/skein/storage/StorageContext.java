package skein.storage;

import skein.storage.disk.Disk;
import skein.storage.index.IndexCache;
import skein.storage.part.BlockCache;
import skein.storage.part.ColdObject;

/// What the shards of one process share.
public record StorageContext(
    Disk disk,
    BlockCache cache,
    IndexCache indexCache,
    ColdObject.Opener coldOpener,
    WriteMemory writeMemory) {
  /// Gives index pages a sixteenth of the heap, and lets writers buffer rows in an eighth.
  public StorageContext(Disk disk, BlockCache cache, ColdObject.Opener coldOpener) {
    this(
        disk,
        cache,
        new IndexCache(Runtime.getRuntime().maxMemory() / 16),
        coldOpener,
        new WriteMemory(Runtime.getRuntime().maxMemory() / 8));
  }
}
