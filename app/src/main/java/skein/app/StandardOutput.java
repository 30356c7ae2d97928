package skein.app;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Standard output whose failures get past a `PrintWriter`, so that a closed pipe or a full disk
/// stops the command and fails it.
final class StandardOutput extends OutputStream {
  private final OutputStream out = new FileOutputStream(FileDescriptor.out);

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw SqlError.of(SqlState.IO_ERROR, "could not write the output: %s", e.getMessage());
    }
  }
}
