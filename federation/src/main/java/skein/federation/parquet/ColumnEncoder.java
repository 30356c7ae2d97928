package skein.federation.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Int128;
import skein.engine.block.RowGroup;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Turns one column of a row group into compressed pages.
final class ColumnEncoder {
  /// Version 1 pages, plain or dictionary-encoded, which every reader of Parquet knows.
  static final ParquetProperties PROPERTIES =
      ParquetProperties.builder()
          .withWriterVersion(ParquetProperties.WriterVersion.PARQUET_1_0)
          .withPageRowCountLimit(RowGroup.MAX_ROWS)
          .withDictionaryPageSize(128 << 10)
          .withStatisticsTruncateLength(64)
          .withSizeStatisticsEnabled(false)
          .withPageWriteChecksumEnabled(true)
          .build();

  /// The levels of a column that is no list.
  private static final int FIRST = 0;

  private static final int ABSENT = 0;
  private static final int PRESENT = 1;

  private ColumnEncoder() {}

  static ColumnChunkPageWriteStore encode(
      Column column, Vector vector, int rowCount, Compression compression) {
    MessageType schema = ParquetTypes.schema(List.of(column));
    var compressor = new ZstdPages(compression);
    ColumnChunkPageWriteStore pages =
        ColumnChunkPageWriteStore.builder()
            .withCompressorProvider(_ -> compressor)
            .withSchema(schema)
            .withAllocator(PROPERTIES.getAllocator())
            .withColumnIndexTruncateLength(PROPERTIES.getColumnIndexTruncateLength())
            .withPageWriteChecksumEnabled(true)
            .build();
    try (ColumnWriteStore store = PROPERTIES.newColumnWriteStore(schema, pages)) {
      SqlType type = column.type();
      if (type.kind().isArray()) {
        ListSlots slots = ListSlots.of(type, (BytesVector) vector, rowCount);
        writeLists(
            store, leaves(store, schema, type.element(), slots.elements(), slots.count()), slots);
      } else {
        writeRows(store, leaves(store, schema, type, vector, rowCount), rowCount);
      }
    }
    return pages;
  }

  private static Leaf[] leaves(
      ColumnWriteStore store, MessageType schema, SqlType type, Vector vector, int count) {
    List<Vector> values = ParquetTypes.toLeaves(type, vector, count);
    var leaves = new Leaf[values.size()];
    Arrays.setAll(
        leaves, index -> Leaf.of(store, schema.getColumns().get(index), values.get(index)));
    return leaves;
  }

  private static void writeRows(ColumnWriteStore store, Leaf[] leaves, int rowCount) {
    for (int row = 0; row < rowCount; row++) {
      for (Leaf leaf : leaves) {
        leaf.write(row, FIRST, leaf.values().isNull(row) ? ABSENT : PRESENT);
      }
      store.endRecord();
    }
  }

  private static void writeLists(ColumnWriteStore store, Leaf[] leaves, ListSlots slots) {
    for (int slot = 0; slot < slots.count(); slot++) {
      for (Leaf leaf : leaves) {
        leaf.write(slot, slots.repetitions()[slot], slots.definitions()[slot]);
      }
      if (slots.endsRow(slot)) {
        store.endRecord();
      }
    }
  }

  private record Leaf(ColumnWriter out, PrimitiveTypeName physical, Vector values) {
    static Leaf of(ColumnWriteStore store, ColumnDescriptor leaf, Vector values) {
      return new Leaf(
          store.getColumnWriter(leaf), leaf.getPrimitiveType().getPrimitiveTypeName(), values);
    }

    void write(int row, int repetition, int definition) {
      if (values.isNull(row)) {
        out.writeNull(repetition, definition);
      } else if (values instanceof BytesVector strings) {
        Bytes value = strings.bytes(row);
        out.write(
            Binary.fromConstantByteArray(value.data(), value.start(), value.length()),
            repetition,
            definition);
      } else {
        write(((FixedVector) values).wide(row), repetition, definition);
      }
    }

    private void write(Int128 value, int repetition, int definition) {
      switch (physical) {
        case BOOLEAN -> out.write(value.asBoolean(), repetition, definition);
        case INT32 -> out.write(Math.toIntExact(value.longValueExact()), repetition, definition);
        case INT64 -> out.write(value.longValueExact(), repetition, definition);
        case FLOAT -> out.write((float) value.asDouble(), repetition, definition);
        case DOUBLE -> out.write(value.asDouble(), repetition, definition);
        case FIXED_LEN_BYTE_ARRAY -> {
          ByteBuffer bytes =
              ByteBuffer.allocate(ParquetTypes.FIXED_BYTES)
                  .putLong(value.high())
                  .putLong(value.low());
          out.write(Binary.fromConstantByteArray(bytes.array()), repetition, definition);
        }
        case BINARY, INT96 ->
            throw new IllegalStateException("no number is written as " + physical);
      }
    }
  }

  /// parquet-java's own codecs would bring Hadoop with them.
  private record ZstdPages(Compression compression) implements BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      var bytes = new ByteArrayOutputStream(Math.toIntExact(page.size()));
      page.writeAllTo(bytes);
      int level =
          switch (compression) {
            case LOW -> 1;
            case MIDDLE -> 3;
            case HIGH -> 9;
          };
      return BytesInput.from(Zstd.compress(bytes.toByteArray(), level));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.ZSTD;
    }

    @Override
    public void release() {}
  }
}
