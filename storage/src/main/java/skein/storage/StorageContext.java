package skein.storage;

import skein.storage.disk.Disk;
import skein.storage.part.BlockCache;
import skein.storage.part.ColdObject;

/// What the shards of one process share.
public record StorageContext(Disk disk, BlockCache cache, ColdObject.Opener coldOpener) {}
