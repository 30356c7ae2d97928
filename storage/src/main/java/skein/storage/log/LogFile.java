package skein.storage.log;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import skein.core.json.Json;
import skein.storage.disk.Checksum;
import skein.storage.disk.ShardDirectory;

/// The bytes of a log file: a header, then frames. A frame holds the records of one fsync, and is
/// written only once the frame before it is durable. So only the last frame can be torn, and a bad
/// frame that another follows is damage.
final class LogFile {
  static final String NAME = "log";

  private static final int VERSION = 1;
  private static final int MAGIC = 0x474C4B53; // "SKLG"
  private static final int FILE_HEADER_BYTES = 8;

  /// Its first byte, 0xFF, is never part of UTF-8, so no record can look like a frame.
  private static final int FRAME_MARKER = 0x464B53FF;

  private static final int NUMBER_OFFSET = 4;
  private static final int LENGTH_OFFSET = 12;
  private static final int PAYLOAD_CHECKSUM_OFFSET = 16;
  private static final int HEADER_CHECKSUM_OFFSET = 20;
  private static final int FRAME_HEADER_BYTES = 24;

  record Payload(List<LogRecord> records) {}

  private final byte[] data;
  private final ByteBuffer bytes;

  private LogFile(byte[] data) {
    this.data = data;
    bytes = littleEndian(data);
  }

  static byte[] header() {
    return littleEndian(new byte[FILE_HEADER_BYTES]).putInt(MAGIC).putInt(VERSION).array();
  }

  /// @param number one more than that of the frame before, also across checkpoints
  static byte[] frame(long number, List<LogRecord> records) {
    byte[] payload = Json.write(new Payload(records));
    var frame = new byte[FRAME_HEADER_BYTES + payload.length];
    ByteBuffer out = littleEndian(frame);
    out.putInt(FRAME_MARKER).putLong(number).putInt(payload.length).putInt(Checksum.of(payload));
    out.putInt(Checksum.of(frame, 0, HEADER_CHECKSUM_OFFSET)).put(payload);
    return frame;
  }

  /// Hands each record of each whole frame to `sink`, and returns the last such frame's number.
  static long replay(ShardDirectory directory, Consumer<LogRecord> sink) {
    var file = new LogFile(directory.read(NAME, 0, Math.toIntExact(directory.size(NAME))));
    file.checkStart(directory);
    int offset = FILE_HEADER_BYTES;
    long number = file.number(offset);
    for (; file.isWholeFrame(offset) && file.number(offset) == number; number++) {
      int start = offset + FRAME_HEADER_BYTES;
      offset = start + file.length(offset);
      byte[] payload = Arrays.copyOfRange(file.data, start, offset);
      Json.read(payload, Payload.class).records().forEach(sink);
    }
    if (file.hasFrameAfter(offset, number)) {
      throw directory.damaged(NAME, "the frame at byte " + offset + " does not match its checksum");
    }
    return number - 1;
  }

  private void checkStart(ShardDirectory directory) {
    if (data.length < FILE_HEADER_BYTES || bytes.getInt(0) != MAGIC) {
      throw directory.damaged(NAME, "it does not start like a log");
    }
    int version = bytes.getInt(Integer.BYTES);
    if (version != VERSION) {
      throw directory.unknownVersion(NAME, version, VERSION);
    }
    // The file gets its name only after this frame is synced.
    if (!isWholeFrame(FILE_HEADER_BYTES)) {
      throw directory.damaged(NAME, "its checkpoint does not match its checksum");
    }
  }

  private boolean hasFrameAfter(int from, long number) {
    return IntStream.range(from, data.length)
        .anyMatch(offset -> isFrameHeader(offset) && number(offset) > number);
  }

  private boolean isFrameHeader(int offset) {
    return data.length - offset >= FRAME_HEADER_BYTES
        && bytes.getInt(offset) == FRAME_MARKER
        && bytes.getInt(offset + HEADER_CHECKSUM_OFFSET)
            == Checksum.of(data, offset, HEADER_CHECKSUM_OFFSET);
  }

  private boolean isWholeFrame(int offset) {
    int start = offset + FRAME_HEADER_BYTES;
    return isFrameHeader(offset)
        && length(offset) <= data.length - start
        && bytes.getInt(offset + PAYLOAD_CHECKSUM_OFFSET)
            == Checksum.of(data, start, length(offset));
  }

  private long number(int offset) {
    return bytes.getLong(offset + NUMBER_OFFSET);
  }

  private int length(int offset) {
    return bytes.getInt(offset + LENGTH_OFFSET);
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
