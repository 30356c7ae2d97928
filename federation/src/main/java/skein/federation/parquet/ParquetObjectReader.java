package skein.federation.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Gatherers;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;
import skein.federation.location.ObjectStore;
import skein.federation.parquet.ParquetLayout.Extent;

/// Reads some columns of one row group of an object that [ParquetObjectWriter] wrote. Neighbouring
/// columns share a request, and the requests run at once. Any thread may call.
public final class ParquetObjectReader {
  /// On S3, receiving this much takes a small part of the wait for an answer.
  private static final int MAX_GAP_BYTES = 32 << 10;

  private static final int MAX_REQUEST_BYTES = 16 << 20;
  private static final int MAX_CONCURRENT_REQUESTS = 8;

  private final String key;
  private final ParquetLayout layout;

  /// A column to read, and its place in the result.
  private record Wanted(int index, Column column, Extent extent) {}

  public ParquetObjectReader(String key, ParquetLayout layout) {
    this.key = key;
    this.layout = layout;
  }

  /// @param columns matched by id; one that the object lacks is all NULL
  /// @throws SqlError XX001 if the bytes are damaged
  public List<Vector> read(ObjectStore store, int groupNumber, List<Column> columns) {
    ParquetLayout.Group group = layout.groups().get(groupNumber);
    var vectors = new Vector[columns.size()];
    var wanted = new ArrayList<Wanted>();
    for (int index = 0; index < vectors.length; index++) {
      Column column = columns.get(index);
      int position = layout.columnIds().indexOf(column.id());
      if (position < 0) {
        vectors[index] = allNull(column.type(), group.rowCount());
      } else {
        wanted.add(new Wanted(index, column, group.extents().get(position)));
      }
    }
    List<List<Wanted>> requests = coalesce(wanted);
    List<byte[]> answers = fetch(store, requests);
    for (int request = 0; request < requests.size(); request++) {
      long start = requests.get(request).getFirst().extent().offset();
      for (Wanted next : requests.get(request)) {
        Extent extent = next.extent();
        ByteBuffer bytes =
            ByteBuffer.wrap(answers.get(request), (int) (extent.offset() - start), extent.length());
        try {
          vectors[next.index()] = decode(next, bytes, group.rowCount());
        } catch (IOException e) {
          throw SqlError.of(
                  SqlState.DATA_CORRUPTED,
                  "object \"%s\" is damaged: %s",
                  store.address(key),
                  e.getMessage())
              .context("row group %d, column %s", groupNumber, next.column().name());
        }
      }
    }
    return List.of(vectors);
  }

  private static List<List<Wanted>> coalesce(List<Wanted> wanted) {
    wanted.sort(Comparator.comparingLong(next -> next.extent().offset()));
    var requests = new ArrayList<List<Wanted>>();
    for (Wanted next : wanted) {
      if (requests.isEmpty() || !canJoin(requests.getLast(), next.extent())) {
        requests.add(new ArrayList<>());
      }
      requests.getLast().add(next);
    }
    return requests;
  }

  private static boolean canJoin(List<Wanted> request, Extent next) {
    return next.offset() - request.getLast().extent().end() <= MAX_GAP_BYTES
        && next.end() - request.getFirst().extent().offset() <= MAX_REQUEST_BYTES;
  }

  private List<byte[]> fetch(ObjectStore store, List<List<Wanted>> requests) {
    Function<List<Wanted>, byte[]> get =
        request -> {
          long start = request.getFirst().extent().offset();
          return store.read(key, start, (int) (request.getLast().extent().end() - start));
        };
    return requests.size() == 1
        ? List.of(get.apply(requests.getFirst()))
        : requests.stream().gather(Gatherers.mapConcurrent(MAX_CONCURRENT_REQUESTS, get)).toList();
  }

  private static Vector decode(Wanted wanted, ByteBuffer bytes, int rowCount) throws IOException {
    if (Extent.checksum(bytes) != wanted.extent().checksum()) {
      throw new IOException("a column chunk does not match its checksum");
    }
    return ChunkDecoder.decode(wanted.column(), bytes, rowCount);
  }

  private static Vector allNull(SqlType type, int rowCount) {
    var builder = new VectorBuilder(type, rowCount);
    for (int row = 0; row < rowCount; row++) {
      builder.appendNull();
    }
    return builder.build();
  }
}
