package skein.federation.parquet;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/// Decodes, a run at a time, the mix of repeated and bit-packed integers in which Parquet keeps
/// definition levels and dictionary codes.
final class HybridRuns {
  /// Packed values come in eights, so an array needs this much room after the last one.
  static final int SLACK = 7;

  private HybridRuns() {}

  static void decode(ByteBuffer in, int bitWidth, int[] out, int from, int to) {
    if (bitWidth == 0) {
      Arrays.fill(out, from, to, 0); // The packer of this width writes nothing.
      return;
    }
    BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(bitWidth);
    for (int next = from; next < to; ) {
      int header = varint(in);
      int length = header >>> 1;
      if ((header & 1) == 0) {
        int value = 0;
        for (int shift = 0; shift < bitWidth; shift += 8) {
          value |= Byte.toUnsignedInt(in.get()) << shift;
        }
        int end = next + Math.min(length, to - next);
        Arrays.fill(out, next, end, value);
        next = end;
      } else {
        int position = in.position();
        for (int eight = 0; eight < length && next < to; eight++, next += 8) {
          packer.unpack8Values(in, position, out, next);
          position += bitWidth;
        }
        in.position(position);
      }
    }
  }

  private static int varint(ByteBuffer in) {
    int value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
