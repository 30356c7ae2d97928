package skein.storage.disk;

import java.util.zip.CRC32C;

/// The checksum of every stored byte: CRC32C.
public final class Checksum {
  private Checksum() {}

  public static int of(byte[] bytes) {
    return of(bytes, 0, bytes.length);
  }

  public static int of(byte[] bytes, int start, int length) {
    var crc = new CRC32C();
    crc.update(bytes, start, length);
    return (int) crc.getValue();
  }
}
