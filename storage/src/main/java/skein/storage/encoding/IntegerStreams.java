package skein.storage.encoding;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes streams of integers, each in the best of a set of encodings, and reads them back.
final class IntegerStreams {
  private static final Encoding PACKING = new BitPacking();
  private static final Encoding RUNS = new RunLength();

  /// An encoding's place here is its tag in stored data.
  private static final List<Encoding> ENCODINGS =
      List.of(
          PACKING,
          new Delta(),
          RUNS,
          new Multiple(),
          new Dictionary(),
          new Decimal(),
          new Xor(),
          new Plain());

  static final IntegerStreams FOR_INTEGERS = new IntegerStreams(ENCODINGS.subList(1, 5));
  static final IntegerStreams FOR_FLOATS = new IntegerStreams(ENCODINGS.subList(1, 7));

  /// Below this, the headers of inner streams cost more than they save.
  private static final int MIN_VALUES_TO_CHOOSE = 16;

  private final List<Encoding> candidates;

  /// @param candidates the encodings to consider besides bit packing
  IntegerStreams(List<Encoding> candidates) {
    this.candidates = candidates;
  }

  void write(long[] values, int count, ByteOutput out) {
    write(values, count, null, out);
  }

  /// @param wanted the encoding to use unless it would not shrink the stream; null to choose one
  void write(long[] values, int count, @Nullable Encoding wanted, ByteOutput out) {
    if (count == 0) {
      return;
    }
    Encoding encoding = wanted != null ? wanted : choose(values, count);
    // No encoding appears twice in a chain, which bounds its length.
    var others = new ArrayList<>(candidates);
    others.remove(encoding);
    var inner = new IntegerStreams(others);
    int start = out.size();
    out.writeByte(ENCODINGS.indexOf(encoding));
    if (!encoding.write(values, count, out, inner)) {
      out.resize(start);
      inner.write(values, count, out);
    }
  }

  static long[] read(ByteInput in, int count) {
    return count == 0 ? new long[0] : ENCODINGS.get(in.readByte()).read(in, count);
  }

  /// Null unless the stream is only bit-packed.
  static @Nullable PackedFrames readPacked(ByteInput in, int count) {
    return count > 0 && ENCODINGS.get(in.readByte()) instanceof BitPacking
        ? new PackedFrames(in, count)
        : null;
  }

  private Encoding choose(long[] values, int count) {
    if (count < MIN_VALUES_TO_CHOOSE) {
      return PACKING;
    }
    Sample sample = Sample.of(values, count);
    if (sample.packedBits() == 0 && candidates.contains(RUNS)) {
      // Runs longer than a stretch: the sample cannot see how far the values jump between them.
      return RUNS;
    }
    Encoding best = PACKING;
    // Each link of a chain is one more pass for a reader, so it has to save something.
    double bestBits = 0.9 * PACKING.estimateBits(sample) - 0.25;
    for (Encoding candidate : candidates) {
      double bits = candidate.estimateBits(sample);
      if (bits < bestBits) {
        best = candidate;
        bestBits = bits;
      }
    }
    return best;
  }
}
