package skein.federation.parquet;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import skein.federation.location.ObjectStore;
import skein.federation.parquet.ParquetLayout.Extent;

/// An upload as parquet-java wants it, which also measures the extents that pass through it.
final class UploadFile extends PositionOutputStream implements OutputFile {
  /// Headers and the footer arrive in pieces of a few bytes.
  private final ByteBuffer buffer = ByteBuffer.allocate(256 << 10);

  private final CRC32C checksum = new CRC32C();
  private final ObjectStore.Upload upload;
  private long position;
  private long extentStart;

  UploadFile(ObjectStore.Upload upload) {
    this.upload = upload;
  }

  void startExtent() {
    extentStart = position;
    checksum.reset();
  }

  Extent endExtent() {
    return new Extent(
        extentStart, Math.toIntExact(position - extentStart), (int) checksum.getValue());
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] data, int offset, int length) {
    checksum.update(data, offset, length);
    position += length;
    if (length > buffer.remaining()) {
      flush();
      upload.write(data, offset, length);
    } else {
      buffer.put(data, offset, length);
    }
  }

  @Override
  public void flush() {
    upload.write(buffer.array(), 0, buffer.position());
    buffer.clear();
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    return this;
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return this;
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
