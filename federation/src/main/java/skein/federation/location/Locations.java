package skein.federation.location;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.UUID;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Opens the location of a tablespace.
public final class Locations {
  private static final String FILE_SCHEME = "file://";

  private Locations() {}

  /// Checks the location and the options, without reaching the location.
  public static ObjectStore open(Tablespace tablespace) {
    String location = tablespace.location();
    if (location.startsWith(S3Location.SCHEME)) {
      return new S3Store(S3Location.parse(location, tablespace.options()));
    }
    if (location.startsWith(FILE_SCHEME + "/")) {
      if (!tablespace.options().isEmpty()) {
        throw SqlError.of(
            SqlState.INVALID_PARAMETER_VALUE,
            "a file:// location takes no options, but got \"%s\"",
            Collections.min(tablespace.options().keySet()));
      }
      return new DirectoryStore(directory(location.substring(FILE_SCHEME.length())));
    }
    // The location is not repeated, because a mistyped one may hold a password.
    throw SqlError.of(
            SqlState.INVALID_PARAMETER_VALUE, "a location must start with s3:// or file:///")
        .hint("Write 's3://bucket/prefix', or 'file:///absolute/path' for a directory.");
  }

  /// Proves that objects can be written, read and deleted there, and leaves none behind.
  public static void probe(Tablespace tablespace) {
    String key = "skein-probe-" + UUID.randomUUID();
    byte[] content = key.getBytes(StandardCharsets.UTF_8);
    try (ObjectStore store = open(tablespace)) {
      try (ObjectStore.Upload upload = store.create(key)) {
        upload.write(content, 0, content.length);
        upload.commit();
      }
      try {
        if (!Arrays.equals(store.read(key, 0, content.length), content)) {
          throw SqlError.of(
              SqlState.IO_ERROR, "\"%s\" does not hold what was written", store.address(key));
        }
      } finally {
        store.delete(key);
      }
    }
  }

  private static Path directory(String encoded) {
    try {
      // In an address, unlike in a form, a plus sign is itself.
      return Path.of(URLDecoder.decode(encoded.replace("+", "%2B"), StandardCharsets.UTF_8));
    } catch (IllegalArgumentException e) {
      throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "\"%s\" is not a valid path", encoded)
          .hint("In a file:// location, write a percent sign as %%25.")
          .causedBy(e);
    }
  }
}
