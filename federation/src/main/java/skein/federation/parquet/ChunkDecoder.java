package skein.federation.parquet;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.type.SqlType;
import skein.engine.vector.Vector;

/// Turns the pages that [ColumnEncoder] made back into a vector. A dictionary of text becomes the
/// vector's pool as it is.
final class ChunkDecoder {
  private final PlainValues values;
  private final int rowCount;

  private final boolean isList;

  /// For each slot, the number of its value in [#values]. Except in a list, a slot is a row.
  private int[] numbers;

  /// The levels of a list's slots.
  private int[] repetitions = {};

  private int[] definitions = {};

  private boolean @Nullable [] nulls;
  private int rowsRead;
  private int slotsRead;

  private ChunkDecoder(PlainValues values, int rowCount, boolean isList) {
    this.isList = isList;
    this.values = values;
    this.rowCount = rowCount;
    this.numbers = new int[rowCount + HybridRuns.SLACK];
  }

  /// @param extent the column's chunks, on the heap
  /// @throws IOException if a page is damaged
  static Vector decode(Column column, ByteBuffer extent, int rowCount) throws IOException {
    SqlType type = column.type();
    var leaves = new ArrayList<Vector>();
    var decoders = new ArrayList<ChunkDecoder>();
    for (ColumnDescriptor leaf : ParquetTypes.schema(List.of(column)).getColumns()) {
      PlainValues values =
          PlainValues.of(type.element(), leaf.getPrimitiveType().getPrimitiveTypeName());
      decoders.add(new ChunkDecoder(values, rowCount, type.kind().isArray()));
      leaves.add(decoders.getLast().readChunk(extent));
    }
    ChunkDecoder first = decoders.getFirst();
    Vector slots = ParquetTypes.fromLeaves(type.element(), leaves, first.slotsRead);
    return first.isList
        ? new ListSlots(first.slotsRead, first.repetitions, first.definitions, slots)
            .toArrays(type, rowCount)
        : slots;
  }

  private Vector readChunk(ByteBuffer in) throws IOException {
    while (rowsRead < rowCount) {
      var stream =
          new ByteArrayInputStream(in.array(), in.arrayOffset() + in.position(), in.remaining());
      PageHeader header = Util.readPageHeader(stream);
      in.position(in.limit() - stream.available());
      ByteBuffer page = decompress(header, in);
      switch (requireNonNull(header.getType())) {
        case DICTIONARY_PAGE ->
            values.read(page, requireNonNull(header.getDictionary_page_header()).getNum_values());
        case DATA_PAGE -> readRows(requireNonNull(header.getData_page_header()), page);
        default -> throw new IOException("unexpected page of type " + header.getType());
      }
    }
    return values.select(numbers, slotsRead, nulls);
  }

  private static ByteBuffer decompress(PageHeader header, ByteBuffer in) throws IOException {
    int start = in.arrayOffset() + in.position();
    int length = header.getCompressed_page_size();
    var crc = new CRC32();
    crc.update(in.array(), start, length);
    if (!header.isSetCrc() || header.getCrc() != (int) crc.getValue()) {
      throw new IOException("a page does not match its checksum");
    }
    var page = new byte[header.getUncompressed_page_size()];
    if (Zstd.decompressByteArray(page, 0, page.length, in.array(), start, length) != page.length) {
      throw new IOException("a page has the wrong length");
    }
    in.position(in.position() + length);
    return ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN);
  }

  private void readRows(DataPageHeader header, ByteBuffer page) throws IOException {
    int from = slotsRead;
    int to = from + header.getNum_values();
    int presentEnd = to - (isList ? readListLevels(page, from, to) : readNulls(page, from, to));
    switch (requireNonNull(header.getEncoding())) {
      case PLAIN -> {
        int shift = values.size() - from;
        values.read(page, presentEnd - from);
        for (int row = from; row < presentEnd; row++) {
          numbers[row] = row + shift;
        }
      }
      case PLAIN_DICTIONARY, RLE_DICTIONARY ->
          HybridRuns.decode(page, page.get(), numbers, from, presentEnd);
      default -> throw new IOException("unexpected encoding " + header.getEncoding());
    }
    if (presentEnd < to) {
      spread(requireNonNull(nulls), presentEnd, to);
    }
    slotsRead = to;
  }

  /// Reads the levels of a list's page, which holds whole rows, and returns its number of slots
  /// without a value.
  private int readListLevels(ByteBuffer page, int from, int to) {
    int needed = to + HybridRuns.SLACK;
    if (repetitions.length < needed) {
      int length = Math.max(needed, 2 * repetitions.length);
      numbers = Arrays.copyOf(numbers, length);
      repetitions = Arrays.copyOf(repetitions, length);
      definitions = Arrays.copyOf(definitions, length);
      nulls = nulls == null ? null : Arrays.copyOf(nulls, length);
    }
    readLevels(page, 1, repetitions, from, to);
    readLevels(page, 2, definitions, from, to);
    int absent = 0;
    for (int slot = from; slot < to; slot++) {
      rowsRead += 1 - repetitions[slot];
      if (definitions[slot] < ListSlots.PRESENT) {
        nulls = nulls == null ? new boolean[numbers.length] : nulls;
        nulls[slot] = true;
        absent++;
      }
    }
    return absent;
  }

  private static void readLevels(ByteBuffer page, int bitWidth, int[] levels, int from, int to) {
    int length = page.getInt();
    int end = page.position() + length;
    HybridRuns.decode(page, bitWidth, levels, from, to);
    page.position(end);
  }

  /// Reads a page's definition levels, and returns its number of NULLs.
  private int readNulls(ByteBuffer page, int from, int to) {
    int[] levels = numbers; // These rows have no numbers yet.
    readLevels(page, 1, levels, from, to);
    rowsRead = to;
    int present = 0;
    for (int row = from; row < to; row++) {
      present += levels[row];
    }
    if (present < to - from) {
      nulls = nulls == null ? new boolean[rowCount] : nulls;
      for (int row = from; row < to; row++) {
        nulls[row] = levels[row] == 0;
      }
    }
    return to - from - present;
  }

  /// A page has no values for NULLs: moves the numbers that end at `presentEnd` to their rows.
  private void spread(boolean[] isNull, int presentEnd, int to) {
    int source = presentEnd;
    for (int row = to - 1; row >= source; row--) {
      numbers[row] = isNull[row] ? 0 : numbers[--source];
    }
  }
}
