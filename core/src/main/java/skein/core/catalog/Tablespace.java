package skein.core.catalog;

import java.util.Map;

/// A place for cold data.
///
/// @param location an `s3://` or `file://` address
/// @param options endpoint, region and credentials; secret, so never printed
public record Tablespace(String name, String location, Map<String, String> options) {
  /// The name by which SQL means the segments' own disks.
  public static final String LOCAL = "pg_default";

  @Override
  public String toString() {
    return name;
  }
}
