package skein.storage;

import skein.storage.disk.Disk;
import skein.storage.part.BlockCache;
import skein.storage.part.ColdObject;

/// What the shards of one process share.
public record StorageContext(
    Disk disk, BlockCache cache, ColdObject.Opener coldOpener, WriteMemory writeMemory) {
  /// Lets writers buffer rows in an eighth of the heap.
  public StorageContext(Disk disk, BlockCache cache, ColdObject.Opener coldOpener) {
    this(disk, cache, coldOpener, new WriteMemory(Runtime.getRuntime().maxMemory() / 8));
  }
}
