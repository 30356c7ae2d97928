package skein.storage.encoding;

/// One way to write a stream of at least one integer. Arithmetic wraps around, so every encoding is
/// exact for all 64 bits.
sealed interface Encoding
    permits BitPacking, Delta, RunLength, Dictionary, Multiple, Xor, Decimal, Plain {
  double UNSUITABLE = Double.POSITIVE_INFINITY;

  /// The bits for each value that the sample promises, or [#UNSUITABLE].
  double estimateBits(Sample sample);

  /// @param inner writes the streams that this encoding makes
  /// @return false if the stream turned out not to suit; what was written is then dropped
  boolean write(long[] values, int count, ByteOutput out, IntegerStreams inner);

  long[] read(ByteInput in, int count);
}
