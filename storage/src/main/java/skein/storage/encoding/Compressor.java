package skein.storage.encoding;

import static com.google.common.base.Preconditions.checkArgument;

import com.github.luben.zstd.Zstd;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import skein.core.catalog.Compression;

/// General-purpose compression, applied to bytes that are already encoded.
public final class Compressor {
  private static final int STORED = 0;
  private static final int LZ4 = 1;
  private static final int ZSTANDARD = 2;

  private static final int MIN_INPUT_BYTES = 256;
  private static final int MAX_INPUT_BYTES = 1 << 30;
  private static final int MIDDLE_LEVEL = 1;
  private static final int HIGH_LEVEL = 9;

  private Compressor() {}

  /// Stores the bytes as they are unless compression saves an eighth, which pays for undoing it.
  public static byte[] compress(ByteOutput input, Compression compression) {
    int size = input.size();
    if (size < MIN_INPUT_BYTES || size > MAX_INPUT_BYTES) {
      return store(input);
    }
    ByteOutput output =
        switch (compression) {
          case LOW -> lz4(input.reserve(0), size);
          case MIDDLE -> zstandard(input.reserve(0), size, MIDDLE_LEVEL);
          case HIGH -> zstandard(input.reserve(0), size, HIGH_LEVEL);
        };
    return output.size() <= size - size / 8 ? output.toArray() : store(input);
  }

  static byte[] store(ByteOutput input) {
    var stored = new byte[1 + input.size()];
    stored[0] = STORED;
    System.arraycopy(input.reserve(0), 0, stored, 1, input.size());
    return stored;
  }

  public static ByteInput decompress(byte[] bytes) {
    var input = new ByteInput(bytes);
    int codec = input.readByte();
    if (codec == STORED) {
      return input;
    }
    var output = new byte[input.readCount(MAX_INPUT_BYTES)];
    int length = input.remaining();
    int start = input.skip(length);
    long produced =
        switch (codec) {
          case LZ4 ->
              LZ4Factory.fastestInstance()
                  .safeDecompressor()
                  .decompress(bytes, start, length, output, 0);
          case ZSTANDARD ->
              Zstd.decompressByteArray(output, 0, output.length, bytes, start, length);
          default -> throw new IllegalArgumentException("unknown codec " + codec);
        };
    checkArgument(produced == output.length, "the compressed bytes end early");
    return new ByteInput(output);
  }

  private static ByteOutput lz4(byte[] data, int size) {
    LZ4Compressor compressor = LZ4Factory.fastestInstance().fastCompressor();
    int bound = compressor.maxCompressedLength(size);
    ByteOutput output = header(LZ4, size);
    int start = output.size();
    output.resize(start + compressor.compress(data, 0, size, output.reserve(bound), start, bound));
    return output;
  }

  private static ByteOutput zstandard(byte[] data, int size, int level) {
    int bound = (int) Zstd.compressBound(size);
    ByteOutput output = header(ZSTANDARD, size);
    int start = output.size();
    long length = Zstd.compressByteArray(output.reserve(bound), start, bound, data, 0, size, level);
    output.resize(start + (int) length);
    return output;
  }

  private static ByteOutput header(int codec, int size) {
    var output = new ByteOutput(8);
    output.writeByte(codec);
    output.writeUnsigned(size);
    return output;
  }
}
