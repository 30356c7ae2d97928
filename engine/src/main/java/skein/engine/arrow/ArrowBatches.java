package skein.engine.arrow;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.text.CharacterTypes;
import skein.engine.text.ValueText;
import skein.engine.time.Intervals;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// Batches to and from clients, in the types of [ArrowTypes].
public final class ArrowBatches {
  private static final long NANOS_PER_MICRO = 1000;

  private ArrowBatches() {}

  /// Fills a root of [ArrowTypes#field]s with fresh buffers. A char is padded to its length.
  public static void write(Batch batch, List<SqlType> types, VectorSchemaRoot root) {
    int rowCount = batch.rowCount();
    for (int column = 0; column < types.size(); column++) {
      write(types.get(column), batch.column(column), rowCount, root.getVector(column));
    }
    root.setRowCount(rowCount);
  }

  private static void write(SqlType type, Vector column, int rowCount, FieldVector target) {
    if (target instanceof ListVector lists) {
      Batch elements = ArrowLists.writeOffsets(type, (BytesVector) column, rowCount, lists);
      write(type.element(), elements.column(0), elements.rowCount(), lists.getDataVector());
    } else {
      ArrowBuffers.write(withArrowBits(type, column, rowCount), rowCount, target);
    }
  }

  /// Checks and copies an upload. Each column has the [ArrowTypes#sqlType] of its field.
  public static Batch read(VectorSchemaRoot root, @Nullable DictionaryProvider dictionaries) {
    var columns = new ArrayList<Vector>();
    for (FieldVector vector : root.getFieldVectors()) {
      try {
        columns.add(ArrowUpload.read(vector, root.getRowCount(), dictionaries));
      } catch (SqlError e) {
        throw e.context("Arrow column \"%s\"", vector.getName());
      } catch (IndexOutOfBoundsException e) {
        throw ArrowBuffers.malformed("it points outside its buffers")
            .context("Arrow column \"%s\"", vector.getName())
            .causedBy(e);
      }
    }
    return new Batch(root.getRowCount(), columns);
  }

  private static Vector withArrowBits(SqlType type, Vector column, int rowCount) {
    return switch (type.kind()) {
      case REAL ->
          map(
              type,
              column,
              rowCount,
              value -> Datum.of(Float.floatToRawIntBits((float) value.asDouble())));
      case CHAR -> map(type, column, rowCount, value -> CharacterTypes.padded(type, (Bytes) value));
      case UUID, JSONB ->
          map(type, column, rowCount, value -> ValueText.formatBytes(type, value, ZoneOffset.UTC));
      case INTERVAL ->
          map(type, column, rowCount, value -> monthsDaysAndNanos(Interval.of((Int128) value)));
      default -> column;
    };
  }

  private static Vector map(
      SqlType type, Vector column, int rowCount, UnaryOperator<Datum> mapping) {
    var result = new VectorBuilder(type, rowCount);
    for (int row = 0; row < rowCount; row++) {
      Datum value = column.get(row);
      result.append(value == null ? null : mapping.apply(value));
    }
    return result.build();
  }

  private static Int128 monthsDaysAndNanos(Interval interval) {
    long nanos = interval.micros() * NANOS_PER_MICRO;
    if (nanos / NANOS_PER_MICRO != interval.micros()) {
      throw Intervals.outOfRange()
          .hint(
              "Arrow holds the hours of an interval only up to 292 years. Apply justify_hours, or cast to text.");
    }
    return new Int128(
        nanos, (long) interval.days() << 32 | Integer.toUnsignedLong(interval.months()));
  }
}
