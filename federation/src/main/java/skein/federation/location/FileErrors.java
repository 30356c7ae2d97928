package skein.federation.location;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Words for what goes wrong with a file.
public final class FileErrors {
  private FileErrors() {}

  /// @param action a verb, such as "read"
  public static SqlError of(String action, String file, IOException failure) {
    String reason =
        switch (failure) {
          case NoSuchFileException _ -> "No such file or directory";
          case AccessDeniedException _ -> "Permission denied";
          case FileAlreadyExistsException e -> "\"" + e.getFile() + "\" is in the way";
          case FileSystemException e when e.getReason() != null -> e.getReason();
          default -> String.valueOf(failure.getMessage());
        };
    SqlState state =
        switch (failure) {
          case NoSuchFileException _ -> SqlState.UNDEFINED_FILE;
          case AccessDeniedException _ -> SqlState.INSUFFICIENT_PRIVILEGE;
          default -> reason.startsWith("No space left") ? SqlState.DISK_FULL : SqlState.IO_ERROR;
        };
    return SqlError.of(state, "could not %s \"%s\": %s", action, file, reason).causedBy(failure);
  }

  static SqlError truncated(String address) {
    return SqlError.of(
        SqlState.DATA_CORRUPTED,
        "object \"%s\" is damaged: it is shorter than was written",
        address);
  }
}
