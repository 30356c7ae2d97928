package skein.federation.location;

/// Immutable objects under one location. A key is a relative path with `/` between its names. Any
/// thread may call; a failure is a [skein.core.error.SqlError] that names no secret.
public interface ObjectStore extends AutoCloseable {
  /// Exactly `length` bytes, in one request. An object that ends early is damaged.
  byte[] read(String key, long offset, int length);

  /// Starts an object, which nobody sees until it is committed.
  Upload create(String key);

  /// Removes the object and whatever an unfinished upload of it left. Neither has to exist.
  void delete(String key);

  /// The full address of an object, for people and for other programs.
  String address(String key);

  @Override
  void close();

  /// An object being written by one thread.
  interface Upload extends AutoCloseable {
    void write(byte[] data, int offset, int length);

    /// Makes the whole object durable and visible.
    void commit();

    /// Discards what was written, unless it was committed.
    @Override
    void close();
  }
}
