package skein.storage.part;

import org.jspecify.annotations.Nullable;

/// What the log knows of a part; the rest is in its file's footer.
///
/// @param decodedBytes roughly the memory that its rows take
/// @param footerChecksum ties the log to this very file
/// @param cold where the values are if they are not in the file
public record PartFile(
    long id,
    long rowCount,
    int groupCount,
    long decodedBytes,
    long fileBytes,
    int footerBytes,
    int footerChecksum,
    @Nullable ColdObject cold) {
  static final String SUFFIX = ".part";

  static String name(long id) {
    return id + SUFFIX;
  }
}
