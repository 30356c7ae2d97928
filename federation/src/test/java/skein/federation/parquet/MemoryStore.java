package skein.federation.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.engine.vector.Batch;
import skein.federation.location.ObjectStore;

/// Holds one object, and records the ranges that are read of it.
final class MemoryStore implements ObjectStore {
  final List<Integer> readLengths = new CopyOnWriteArrayList<>();
  byte[] bytes;

  /// Writes one row group for each batch, and returns a reader by the layout's stored form.
  ParquetObjectReader write(List<Column> columns, List<Batch> batches) {
    try (Upload upload = create("object")) {
      var writer = new ParquetObjectWriter(upload, columns, Compression.LOW);
      batches.forEach(writer::write);
      ParquetLayout layout = writer.finish();
      upload.commit();
      assertThat(layout.sizeBytes()).isEqualTo(bytes.length);
      return new ParquetObjectReader("object", ParquetLayout.fromBytes(layout.toBytes()));
    }
  }

  @Override
  public byte[] read(String key, long offset, int length) {
    readLengths.add(length);
    return Arrays.copyOfRange(bytes, (int) offset, (int) offset + length);
  }

  @Override
  public Upload create(String key) {
    var written = new ByteArrayOutputStream();
    return new Upload() {
      @Override
      public void write(byte[] data, int offset, int length) {
        written.write(data, offset, length);
      }

      @Override
      public void commit() {
        bytes = written.toByteArray();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void delete(String key) {
    bytes = null;
  }

  @Override
  public String address(String key) {
    return "memory:" + key;
  }

  @Override
  public void close() {}
}
