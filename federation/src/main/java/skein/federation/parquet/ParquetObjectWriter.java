package skein.federation.parquet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.engine.vector.Batch;
import skein.federation.location.ObjectStore;
import skein.federation.parquet.ParquetLayout.Extent;

/// Writes a Parquet object, one row group for each batch. It holds one row group in memory, whose
/// columns it encodes in parallel.
public final class ParquetObjectWriter {
  private static final int ENCODERS = Runtime.getRuntime().availableProcessors();

  private final List<Column> columns;
  private final Compression compression;
  private final UploadFile out;
  private final ParquetFileWriter file;
  private final List<ParquetLayout.Group> groups = new ArrayList<>();

  /// The caller commits `upload` after [#finish], and closes it.
  public ParquetObjectWriter(
      ObjectStore.Upload upload, List<Column> columns, Compression compression) {
    this.columns = columns;
    this.compression = compression;
    this.out = new UploadFile(upload);
    try {
      file =
          new ParquetFileWriter(
              out,
              ParquetTypes.schema(columns),
              ParquetFileWriter.Mode.CREATE,
              /* rowGroupSize= */ Long.MAX_VALUE,
              /* maxPaddingSize= */ 0,
              /* encryptionProperties= */ null,
              ColumnEncoder.PROPERTIES);
      file.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// @param batch not empty
  public void write(Batch batch) {
    List<ColumnChunkPageWriteStore> encoded =
        IntStream.range(0, columns.size())
            .boxed()
            .gather(Gatherers.mapConcurrent(ENCODERS, index -> encode(batch, index)))
            .toList();
    var extents = new ArrayList<Extent>();
    try {
      file.startBlock(batch.rowCount());
      for (ColumnChunkPageWriteStore pages : encoded) {
        try (pages) {
          out.startExtent();
          pages.flushToFileWriter(file);
          extents.add(out.endExtent());
        }
      }
      file.endBlock();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    groups.add(new ParquetLayout.Group(batch.rowCount(), extents));
  }

  private ColumnChunkPageWriteStore encode(Batch batch, int index) {
    return ColumnEncoder.encode(
        columns.get(index), batch.column(index), batch.rowCount(), compression);
  }

  /// Writes the footer.
  public ParquetLayout finish() {
    try {
      file.end(Map.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.flush();
    return new ParquetLayout(
        out.getPos(), columns.stream().map(Column::id).toList(), List.copyOf(groups));
  }
}
