package skein.storage.encoding;

import static com.google.common.base.Preconditions.checkArgument;
import static skein.storage.encoding.IntegerStreams.FOR_FLOATS;
import static skein.storage.encoding.IntegerStreams.FOR_INTEGERS;

import com.google.common.collect.Comparators;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.ColumnEncoding;
import skein.core.catalog.Compression;
import skein.core.type.SqlType;
import skein.engine.block.Block;
import skein.engine.vector.BytesPool;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// The bytes of a block: one column of one row group. Whoever stores them also keeps their type,
/// their row count and a checksum.
public final class BlockCodec {
  private static final int NARROW = 0;
  private static final int WIDE = 1;
  private static final int STRINGS = 2;
  private static final int CODED_STRINGS = 3;

  private BlockCodec() {}

  public static byte[] encode(DenseColumn column, Compression compression) {
    return encode(column, compression, List.of());
  }

  /// @param chain the column's declared encodings; empty to choose them
  public static byte[] encode(
      DenseColumn column, Compression compression, List<ColumnEncoding> chain) {
    Encoding wanted = chain.isEmpty() ? null : valueEncoding(chain.getFirst());
    var out = new ByteOutput(64 + 2 * column.rowCount());
    out.writeUnsigned(column.nullCount());
    if (column.valueCount() > 0) {
      writeNulls(column, out);
      switch (column.values()) {
        case FixedVector numbers -> writeNumbers(column, numbers, wanted, out);
        case BytesVector strings -> writeStrings(column, strings, wanted, out);
      }
    }
    if (chain.isEmpty()) {
      // LZ4 finds next to nothing in packed bits.
      boolean worthTrying = compression != Compression.LOW || column.type().kind().isBytes();
      return worthTrying ? Compressor.compress(out, compression) : Compressor.store(out);
    }
    return switch (chain.getLast()) {
      case LZ4 -> Compressor.compress(out, Compression.LOW);
      case ZSTD -> Compressor.compress(out, Comparators.max(compression, Compression.MIDDLE));
      case NONE, BITPACK, DELTA, RUN_LENGTH, DICTIONARY, XOR -> Compressor.store(out);
    };
  }

  private static @Nullable Encoding valueEncoding(ColumnEncoding step) {
    return switch (step) {
      case NONE -> new Plain();
      case BITPACK -> new BitPacking();
      case DELTA -> new Delta();
      case RUN_LENGTH -> new RunLength();
      case DICTIONARY -> new Dictionary();
      case XOR -> new Xor();
      case LZ4, ZSTD -> null;
    };
  }

  /// Check the bytes' checksum first: damage raises some [RuntimeException] at best.
  public static Vector decode(byte[] block, SqlType type, int rowCount) {
    return decode(Compressor.decompress(block), type, rowCount);
  }

  /// Leaves the rows packed if they can be read one by one, and otherwise decodes them.
  ///
  /// @param toBlock is given the decoded rows
  public static Block open(
      byte[] block, SqlType type, int rowCount, Function<Vector, Block> toBlock) {
    ByteInput in = Compressor.decompress(block);
    Block packed = asPacked(in.duplicate(), rowCount);
    return packed != null ? packed : toBlock.apply(decode(in, type, rowCount));
  }

  private static @Nullable Block asPacked(ByteInput in, int rowCount) {
    if (rowCount == 0 || in.readCount(rowCount) > 0) {
      return null;
    }
    int form = in.readByte();
    if (form == NARROW) {
      PackedFrames values = IntegerStreams.readPacked(in, rowCount);
      return values == null ? null : new Block(rowCount, values, null);
    }
    if (form == CODED_STRINGS) {
      int valueCount = in.readCount(rowCount);
      PackedFrames codes = IntegerStreams.readPacked(in, rowCount);
      return codes == null ? null : new Block(rowCount, codes, readStrings(in, valueCount).pool());
    }
    return null;
  }

  private static Vector decode(ByteInput in, SqlType type, int rowCount) {
    int nullCount = in.readCount(rowCount);
    if (nullCount == rowCount) {
      return DenseColumn.allNull(type, rowCount).toVector();
    }
    boolean[] nulls = nullCount == 0 ? null : readNulls(in, rowCount);
    int count = rowCount - nullCount;
    int form = in.readByte();
    int valueCount = form == CODED_STRINGS ? in.readCount(count) : count;
    long[] codes = form == CODED_STRINGS ? IntegerStreams.read(in, count) : null;
    Vector values =
        switch (form) {
          case NARROW -> FixedVector.of(IntegerStreams.read(in, count));
          case WIDE ->
              new FixedVector(IntegerStreams.read(in, count), IntegerStreams.read(in, count), null);
          case STRINGS, CODED_STRINGS -> readStrings(in, valueCount);
          default -> throw new IllegalArgumentException("unknown form " + form);
        };
    checkArgument(in.remaining() == 0, "bytes are left over");
    checkArgument(values instanceof BytesVector == type.kind().isBytes(), "not of type %s", type);
    return new DenseColumn(type, rowCount, nullCount, nulls, values, valueCount, codes).toVector();
  }

  private static void writeNulls(DenseColumn column, ByteOutput out) {
    boolean[] nulls = column.nulls();
    if (nulls != null) {
      var flags = new long[column.rowCount()];
      for (int row = 0; row < flags.length; row++) {
        flags[row] = nulls[row] ? 1 : 0;
      }
      FOR_INTEGERS.write(flags, flags.length, out);
    }
  }

  private static boolean[] readNulls(ByteInput in, int rowCount) {
    long[] flags = IntegerStreams.read(in, rowCount);
    var nulls = new boolean[rowCount];
    for (int row = 0; row < rowCount; row++) {
      nulls[row] = flags[row] != 0;
    }
    return nulls;
  }

  private static void writeNumbers(
      DenseColumn column, FixedVector numbers, @Nullable Encoding wanted, ByteOutput out) {
    int count = column.valueCount();
    long[] highs = numbers.highs();
    if (highs == null || IntStream.range(0, count).allMatch(i -> numbers.wide(i).fitsLong())) {
      out.writeByte(NARROW);
      (column.type().kind().isFloat() ? FOR_FLOATS : FOR_INTEGERS)
          .write(numbers.values(), count, wanted, out);
    } else {
      out.writeByte(WIDE);
      FOR_INTEGERS.write(numbers.values(), count, wanted, out);
      FOR_INTEGERS.write(highs, count, wanted, out);
    }
  }

  private static void writeStrings(
      DenseColumn column, BytesVector strings, @Nullable Encoding wanted, ByteOutput out) {
    int[] entries = strings.entries();
    long[] codes = column.codes();
    if (codes == null) {
      out.writeByte(STRINGS);
      writeEntries(strings.pool(), entries, column.valueCount(), out);
    } else if (wanted instanceof Plain) {
      out.writeByte(STRINGS);
      int[] repeated = Arrays.stream(codes).mapToInt(code -> entries[(int) code]).toArray();
      writeEntries(strings.pool(), repeated, repeated.length, out);
    } else {
      out.writeByte(CODED_STRINGS);
      out.writeUnsigned(column.valueCount());
      // The codes are a dictionary's already.
      FOR_INTEGERS.write(
          codes, codes.length, wanted instanceof Dictionary ? new BitPacking() : wanted, out);
      writeEntries(strings.pool(), entries, column.valueCount(), out);
    }
  }

  private static void writeEntries(BytesPool pool, int[] entries, int count, ByteOutput out) {
    int[] offsets = pool.offsets();
    var lengths = new long[count];
    for (int index = 0; index < count; index++) {
      lengths[index] = (long) offsets[entries[index] + 1] - offsets[entries[index]];
    }
    FOR_INTEGERS.write(lengths, count, out);
    // Neighbors in the pool are copied together; usually that is all of them.
    for (int from = 0, to = 1; from < count; from = to++) {
      while (to < count && entries[to] == entries[to - 1] + 1) {
        to++;
      }
      out.write(pool.data(), offsets[entries[from]], offsets[entries[to - 1] + 1]);
    }
  }

  private static BytesVector readStrings(ByteInput in, int count) {
    long[] lengths = IntegerStreams.read(in, count);
    var offsets = new int[count + 1];
    var entries = new int[count];
    for (int index = 0; index < count; index++) {
      offsets[index + 1] = offsets[index] + (int) lengths[index];
      entries[index] = index;
    }
    return new BytesVector(new BytesPool(in.read(offsets[count]), offsets, count), entries, null);
  }
}
