package skein.engine.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.PeriodDuration;
import org.apache.arrow.vector.TimeSecVector;
import org.apache.arrow.vector.TimeStampNanoTZVector;
import org.apache.arrow.vector.TimeStampSecVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.UuidVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.text.RandomValues;
import skein.engine.text.ValueText;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

class ArrowBatchesTest {
  private static final List<SqlType> TYPES =
      Stream.concat(
              Stream.of(TypeKind.values()).map(SqlType::of), Stream.of(SqlType.numeric(15, 2)))
          .toList();
  private static final int[] ROW_COUNTS = {0, 1, 8, 1000, 0, 13};

  private final BufferAllocator allocator = new RootAllocator();
  private final Random random = new Random(6);

  @AfterEach
  void nothingLeaks() {
    allocator.close();
  }

  @Test
  void motionsLoseNothing() throws IOException {
    checkRoundTrip(TYPES, MotionBatches.schema(TYPES), MotionBatches::write, MotionBatches::read);
    checkRoundTrip(
        List.of(), MotionBatches.schema(List.of()), MotionBatches::write, MotionBatches::read);
  }

  @Test
  void aResultCanBeUploadedAgain() throws IOException {
    Set<TypeKind> sentAsText = Set.of(TypeKind.UUID, TypeKind.JSONB);
    List<SqlType> types =
        TYPES.stream().filter(type -> !sentAsText.contains(type.kind().element())).toList();
    checkRoundTrip(
        types,
        resultSchema(types),
        (batch, root) -> ArrowBatches.write(batch, types, root),
        root -> ArrowBatches.read(root, null));
  }

  private void checkRoundTrip(
      List<SqlType> types,
      Schema schema,
      BiConsumer<Batch, VectorSchemaRoot> write,
      Function<VectorSchemaRoot, Batch> read)
      throws IOException {
    List<Batch> batches =
        IntStream.of(ROW_COUNTS).mapToObj(count -> randomBatch(types, count)).toList();
    var stream = new ByteArrayOutputStream();
    try (var root = VectorSchemaRoot.create(schema, allocator);
        var writer = new ArrowStreamWriter(root, null, stream)) {
      for (Batch batch : batches) {
        write.accept(batch, root);
        ValueVectorUtility.validateFull(root);
        writer.writeBatch();
      }
    }
    try (var reader =
        new ArrowStreamReader(new ByteArrayInputStream(stream.toByteArray()), allocator)) {
      for (Batch batch : batches) {
        assertThat(reader.loadNextBatch()).isTrue();
        assertThat(rows(read.apply(reader.getVectorSchemaRoot()))).isEqualTo(rows(batch));
      }
    }
  }

  @Test
  void clientsSeeTheValuesThatTheTextSays() {
    assertThat(shown(SqlType.REAL, "1.1")).isEqualTo(1.1f);
    assertThat(shown(SqlType.numeric(5, 2), "-1.5")).isEqualTo(new BigDecimal("-1.50"));
    assertThat(shown(SqlType.of(TypeKind.CHAR, 4), "é")).hasToString("é   ");
    assertThat(shown(SqlType.UUID, "A1B2C3D400004000800000000000000A"))
        .hasToString("a1b2c3d4-0000-4000-8000-00000000000a");
    assertThat(shown(SqlType.TIMESTAMP, "1969-12-31 23:59:59.25"))
        .isEqualTo(LocalDateTime.parse("1969-12-31T23:59:59.25"));
    assertThat(shown(SqlType.INTERVAL, "-14 months 3 days -0.5 s"))
        .isEqualTo(new PeriodDuration(Period.of(0, -14, 3), Duration.ofMillis(-500)));
    assertThatThrownBy(() -> shown(SqlType.INTERVAL, "3000000 hours"))
        .hasMessageStartingWith("[22008]");
  }

  @Test
  void whatANullRowHoldsIsNotSent() {
    List<SqlType> types = List.of(SqlType.BIGINT);
    try (var root = VectorSchemaRoot.create(resultSchema(types), allocator)) {
      ArrowBatches.write(
          new Batch(1, List.of(new FixedVector(new long[] {42}, null, new boolean[] {true}))),
          types,
          root);

      assertThat(root.getVector(0).getDataBuffer().getLong(0)).isZero();
    }
  }

  @Test
  void uploadsOfOtherTypesAreConverted() {
    assertThat(upload(new TinyIntVector("c", allocator), v -> v.set(0, -5)))
        .isEqualTo("smallint -5");
    assertThat(upload(new UInt1Vector("c", allocator), v -> v.set(0, 255)))
        .isEqualTo("smallint 255");
    assertThat(upload(new UInt4Vector("c", allocator), v -> v.set(0, -1)))
        .isEqualTo("bigint 4294967295");
    assertThat(upload(new UInt8Vector("c", allocator), v -> v.set(0, -1)))
        .isEqualTo("numeric(20,0) 18446744073709551615");
    assertThat(upload(new Float2Vector("c", allocator), v -> v.setWithPossibleTruncate(0, 1.5f)))
        .isEqualTo("real 1.5");
    assertThat(
            upload(
                new Decimal256Vector("c", allocator, 60, 2),
                v -> v.set(0, new BigDecimal("-1.25"))))
        .isEqualTo("numeric(38,2) -1.25");
    assertThat(upload(new DecimalVector("c", allocator, 3, -2), v -> v.set(0, 12L)))
        .isEqualTo("numeric(5,0) 1200");
    assertThat(
            upload(new LargeVarCharVector("c", allocator), v -> v.setSafe(0, "é".getBytes(UTF_8))))
        .isEqualTo("text é");
    assertThat(
            upload(
                new ViewVarCharVector("c", allocator),
                v -> v.setSafe(0, "longer than twelve".getBytes(UTF_8))))
        .isEqualTo("text longer than twelve");
    assertThat(
            upload(new FixedSizeBinaryVector("c", allocator, 2), v -> v.set(0, new byte[] {1, 2})))
        .isEqualTo("bytea \\x0102");
    assertThat(upload(new UuidVector("c", allocator), v -> v.setSafe(0, new UUID(1, 2))))
        .isEqualTo("uuid " + new UUID(1, 2));
    assertThat(upload(new DateMilliVector("c", allocator), v -> v.set(0, -86_400_000)))
        .isEqualTo("date 1969-12-31");
    assertThat(upload(new TimeSecVector("c", allocator), v -> v.set(0, 61)))
        .isEqualTo("time without time zone 00:01:01");
    assertThat(upload(new TimeStampNanoTZVector("c", allocator, "Asia/Tokyo"), v -> v.set(0, 1999)))
        .isEqualTo("timestamp with time zone 1970-01-01 00:00:00.000002+00");
    assertThat(
            upload(
                new DurationVector(
                    "c", FieldType.nullable(new ArrowType.Duration(TimeUnit.SECOND)), allocator),
                v -> v.set(0, -90)))
        .isEqualTo("interval -00:01:30");
    assertThat(upload(new IntervalDayVector("c", allocator), v -> v.set(0, -2, 500)))
        .isEqualTo("interval -2 days +00:00:00.5");
    assertThat(upload(new IntervalYearVector("c", allocator), v -> v.set(0, 14)))
        .isEqualTo("interval 1 year 2 mons");
    assertThat(upload(new NullVector("c"), _ -> {})).isEqualTo("text NULL");
  }

  @Test
  void badUploadsAreRefusedByColumn() {
    assertThatThrownBy(
            () -> upload(new VarCharVector("c", allocator), v -> v.setSafe(0, new byte[] {-1})))
        .hasMessageStartingWith("[22021]")
        .hasMessageContaining("column \"c\"");
    assertThatThrownBy(() -> upload(new DecimalVector("c", allocator, 2, 0), v -> v.set(0, 100L)))
        .hasMessageStartingWith("[22003]");
    assertThatThrownBy(
            () -> upload(new TimeStampSecVector("c", allocator), v -> v.set(0, Long.MAX_VALUE)))
        .hasMessageStartingWith("[22008]");
    assertThatThrownBy(() -> upload(new TimeSecVector("c", allocator), v -> v.set(0, -1)))
        .hasMessageStartingWith("[22008]");
    assertThatThrownBy(() -> ArrowTypes.sqlType(Field.nullable("c", ArrowType.Struct.INSTANCE)))
        .hasMessageStartingWith("[0A000]");
  }

  @Test
  void dictionariesAndRunsAreDecoded() {
    var encoding = new DictionaryEncoding(7, false, new ArrowType.Int(8, true));
    Supplier<TinyIntVector> indexes =
        () ->
            new TinyIntVector(
                "c", new FieldType(true, encoding.getIndexType(), encoding), allocator);
    try (var words = new VarCharVector("words", allocator)) {
      words.setSafe(1, "b".getBytes(UTF_8));
      words.setValueCount(2);
      var dictionaries =
          new DictionaryProvider.MapDictionaryProvider(new Dictionary(words, encoding));

      assertThat(upload(indexes.get(), v -> v.set(0, 1), dictionaries)).isEqualTo("text b");
      assertThatThrownBy(() -> upload(indexes.get(), v -> v.set(0, 2), dictionaries))
          .hasMessageStartingWith("[08P01]");
    }
    var int32 = new ArrowType.Int(32, true);
    var runs =
        new Field(
            "c",
            FieldType.nullable(ArrowType.RunEndEncoded.INSTANCE),
            List.of(Field.notNullable("run_ends", int32), Field.nullable("values", int32)));
    assertThat(
            upload(
                (RunEndEncodedVector) runs.createVector(allocator),
                v -> {
                  ((IntVector) v.getRunEndsVector()).setSafe(0, 1);
                  ((IntVector) v.getRunEndsVector()).setSafe(1, 2);
                  ((IntVector) v.getValuesVector()).setSafe(0, 9);
                  v.getChildrenFromFields().forEach(child -> child.setValueCount(2));
                }))
        .isEqualTo("integer 9");
  }

  private <V extends FieldVector> String upload(V vector, Consumer<V> setFirstRow) {
    return upload(vector, setFirstRow, null);
  }

  /// The type and text of the first of two rows. The second is left NULL.
  private <V extends FieldVector> String upload(
      V vector, Consumer<V> setFirstRow, DictionaryProvider dictionaries) {
    try (var root = VectorSchemaRoot.of(vector)) {
      vector.allocateNew();
      setFirstRow.accept(vector);
      root.setRowCount(2);
      SqlType type = ArrowTypes.sqlType(vector.getField(), dictionaries);
      Vector column = ArrowBatches.read(root, dictionaries).column(0);
      assertThat(column.isNull(1)).isTrue();
      return type
          + " "
          + (column.isNull(0) ? "NULL" : ValueText.format(type, column.get(0), ZoneOffset.UTC));
    }
  }

  private Object shown(SqlType type, String text) {
    try (var root = VectorSchemaRoot.create(resultSchema(List.of(type)), allocator)) {
      ArrowBatches.write(
          Batch.ofRows(
              List.of(type), List.of(List.of(ValueText.parse(type, text, ZoneOffset.UTC)))),
          List.of(type),
          root);
      return root.getVector(0).getObject(0);
    }
  }

  private static Schema resultSchema(List<SqlType> types) {
    return new Schema(
        types.stream().map(type -> ArrowTypes.field(type.toString(), type, true)).toList());
  }

  /// Text is partly out of its pool's order, as it is after a join.
  private Batch randomBatch(List<SqlType> types, int rowCount) {
    List<List<Datum>> rows =
        Stream.generate(
                () ->
                    types.stream()
                        .map(
                            type -> random.nextInt(5) == 0 ? null : RandomValues.next(type, random))
                        .toList())
            .limit(rowCount)
            .toList();
    Batch batch = Batch.ofRows(types, rows);
    for (Vector column : batch.columns()) {
      for (int row = 0; column instanceof BytesVector bytes && row < rowCount; row += 3) {
        int other = random.nextInt(rowCount);
        bytes.entries()[row] = bytes.entries()[bytes.isNull(other) ? row : other];
      }
    }
    return batch;
  }

  private static List<List<Datum>> rows(Batch batch) {
    return IntStream.range(0, batch.rowCount()).mapToObj(batch::row).toList();
  }
}
