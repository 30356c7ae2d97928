package skein.storage.part;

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
}
