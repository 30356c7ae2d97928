package skein.storage.part;

import java.util.Iterator;
import java.util.List;
import skein.core.catalog.Column;
import skein.engine.vector.Batch;

/// Where the rows of a cold part are. Storage keeps these values and never looks into them.
///
/// @param location names the object; never reused, and free of secrets
/// @param descriptor whatever else a reader needs
public record ColdObject(String location, byte[] descriptor, long sizeBytes) {
  /// Makes readers of cold parts.
  public interface Opener {
    /// Called when a block of the part is first needed, with no lock of the shard held.
    PartReader open(ColdObject object);
  }

  /// Writes one object.
  public interface Upload {
    /// Returns once the object is complete. Its [PartReader] numbers `groups` from 0.
    ColdObject write(List<Column> columns, Iterator<Batch> groups);
  }
}
