package skein.federation.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import skein.core.catalog.Column;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.ListBuilder;
import skein.engine.block.RowGroup;
import skein.engine.json.JsonForm;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

class ParquetRoundTripTest {
  private static final List<SqlType> TYPES =
      Stream.concat(
              Stream.of(TypeKind.values()).map(SqlType::of),
              Stream.of(
                  SqlType.numeric(9, 2),
                  SqlType.numeric(10, 0),
                  SqlType.numeric(18, 18),
                  SqlType.numeric(19, 4)))
          .toList();

  private final MemoryStore store = new MemoryStore();

  @Test
  void readsBackEveryTypeWithAnyShareOfNullsAndRepeats() {
    var random = new Random(1);
    List<Column> columns = columns(TYPES);
    var batches = new ArrayList<Batch>();
    for (int group = 0; group < 60; group++) {
      int rowCount = group < 3 ? RowGroup.MAX_ROWS : 1 + random.nextInt(group % 2 == 0 ? 20 : 2000);
      batches.add(
          new Batch(
              rowCount, TYPES.stream().map(type -> randomVector(type, rowCount, random)).toList()));
    }
    ParquetObjectReader reader = store.write(columns, batches);
    for (int group = 0; group < batches.size(); group++) {
      assertSameRows(reader.read(store, group, columns), batches.get(group));
    }
  }

  @Test
  void readsAChunkThatOutgrowsItsDictionaryAfterSomePages() {
    var random = new Random(2);
    var values = new VectorBuilder(SqlType.TEXT, 1);
    for (int row = 0; row < 12_000; row++) {
      String text = "x".repeat(500) + (row < 6000 ? row % 5 : row);
      values.append(random.nextInt(10) == 0 ? null : Bytes.of(text));
    }
    var batch = new Batch(values.size(), List.of(values.build()));
    List<Column> columns = columns(List.of(SqlType.TEXT));
    assertSameRows(store.write(columns, List.of(batch)).read(store, 0, columns), batch);
  }

  @Test
  void sharesADictionaryAsThePool() {
    List<Column> columns = columns(List.of(SqlType.TEXT));
    Batch batch =
        Batch.ofRows(
            List.of(SqlType.TEXT),
            IntStream.range(0, 5000)
                .mapToObj(row -> List.of(Bytes.of("mode " + row % 7)))
                .toList());
    var read =
        (BytesVector) store.write(columns, List.of(batch)).read(store, 0, columns).getFirst();
    assertThat(read.pool().size()).isEqualTo(7);
  }

  @Test
  void fetchesOnlyTheWantedColumnsAndNeighboursTogether() {
    var random = new Random(3);
    List<Column> columns = columns(Collections.nCopies(5, SqlType.BIGINT));
    var batch =
        new Batch(
            10_000,
            columns.stream()
                .<Vector>map(_ -> FixedVector.of(random.longs(10_000).toArray()))
                .toList());
    ParquetObjectReader reader = store.write(columns, List.of(batch, batch));
    List<Integer> wanted = List.of(4, 1, 0);
    assertSameRows(
        reader.read(store, 1, wanted.stream().map(columns::get).toList()), batch.select(wanted));
    assertThat(store.readLengths.stream().map(length -> length / 10_000))
        .containsExactlyInAnyOrder(16, 8);
  }

  @Test
  void readsAColumnThatTheObjectLacksAsNullWithoutARequest() {
    ParquetObjectReader reader =
        store.write(
            columns(List.of(SqlType.BIGINT)), List.of(new Batch(2, List.of(FixedVector.of(1, 2)))));
    Vector added =
        reader
            .read(store, 0, List.of(new Column(99, "added", SqlType.TEXT, false, null)))
            .getFirst();
    assertThat(added.nulls()).containsExactly(true, true);
    assertThat(store.readLengths).isEmpty();
  }

  @Test
  void anyDamagedByteOfAChunkIsAnError() {
    var random = new Random(4);
    List<Column> columns = columns(TYPES);
    var batch = new Batch(9, TYPES.stream().map(type -> randomVector(type, 9, random)).toList());
    ParquetObjectReader reader = store.write(columns, List.of(batch));
    assertSameRows(reader.read(store, 0, columns), batch);
    int start = "PAR1".length();
    int end = start + store.readLengths.getFirst();
    for (int at = start; at < end; at += 3) {
      byte good = store.bytes[at];
      store.bytes[at] = (byte) (good ^ (1 << random.nextInt(8)));
      assertThatThrownBy(() -> reader.read(store, 0, columns))
          .hasMessageStartingWith("[XX001] object \"memory:object\" is damaged");
      store.bytes[at] = good;
    }
  }

  @Test
  void checksThePagesOwnChecksums() {
    List<Column> columns = columns(List.of(SqlType.BIGINT));
    store
        .write(columns, List.of(new Batch(2, List.of(FixedVector.of(1, 2)))))
        .read(store, 0, columns);
    byte[] chunk = store.read("object", "PAR1".length(), store.readLengths.getFirst());
    chunk[chunk.length - 1] ^= 1;
    assertThatThrownBy(() -> ChunkDecoder.decode(columns.getFirst(), ByteBuffer.wrap(chunk), 2))
        .hasMessage("a page does not match its checksum");
  }

  @Test
  void keepsTheStoredFormOfALayout() {
    byte[] stored =
        HexFormat.of()
            .parseHex(
                "01"
                    + "0000000000000100"
                    + "00000001"
                    + "00000001"
                    + "00000007"
                    + "00000003"
                    + "0000000000000004"
                    + "00000020"
                    + "fffffffe");
    var layout =
        new ParquetLayout(
            256,
            List.of(7),
            List.of(new ParquetLayout.Group(3, List.of(new ParquetLayout.Extent(4, 32, -2)))));
    assertThat(ParquetLayout.fromBytes(stored)).isEqualTo(layout);
    assertThat(layout.toBytes()).isEqualTo(stored);
    stored[0] = 2;
    assertThatThrownBy(() -> ParquetLayout.fromBytes(stored)).hasMessageContaining("version 2");
  }

  static List<Column> columns(List<SqlType> types) {
    return IntStream.range(0, types.size())
        .mapToObj(index -> new Column(10 + index, "c" + index, types.get(index), false, null))
        .toList();
  }

  private static void assertSameRows(List<Vector> read, Batch expected) {
    var actual = new Batch(expected.rowCount(), read).copy();
    for (int row = 0; row < expected.rowCount(); row++) {
      if (!actual.row(row).equals(expected.row(row))) {
        assertThat(actual.row(row)).as("row %d", row).isEqualTo(expected.row(row));
      }
    }
  }

  private static Vector randomVector(SqlType type, int rowCount, Random random) {
    double nullShare = new double[] {0, 0, 0.01, 0.5, 1}[random.nextInt(5)];
    int distinct = new int[] {1, 3, 300, rowCount}[random.nextInt(4)];
    List<Datum> choices = Stream.generate(() -> randomValue(type, random)).limit(distinct).toList();
    var builder = new VectorBuilder(type, rowCount);
    for (int row = 0; row < rowCount; row++) {
      builder.append(
          random.nextDouble() < nullShare
              ? null
              : choices.get(distinct == rowCount ? row : random.nextInt(distinct)));
    }
    return builder.build();
  }

  private static Datum randomValue(SqlType type, Random random) {
    double[] specials = {
      0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, random.nextGaussian(), random.nextGaussian()
    };
    return switch (type.kind()) {
      case BOOLEAN -> Datum.of(random.nextBoolean());
      case SMALLINT -> Datum.of((short) random.nextInt());
      case INTEGER, DATE -> Datum.of(random.nextInt());
      case BIGINT, TIME, TIMESTAMP, TIMESTAMPTZ -> Datum.of(random.nextLong());
      case REAL -> Datum.of((double) (float) specials[random.nextInt(specials.length)]);
      case DOUBLE -> Datum.of(specials[random.nextInt(specials.length)]);
      case NUMERIC -> {
        int digits = type.precision() == SqlType.UNLIMITED ? 38 : type.precision();
        BigInteger value =
            new BigInteger(random.nextInt(128), random).mod(BigInteger.TEN.pow(digits));
        yield Int128.of(random.nextBoolean() ? value : value.negate());
      }
      case CHAR, VARCHAR, TEXT ->
          Bytes.of("é".repeat(random.nextInt(60)) + (random.nextBoolean() ? "" : random.nextInt()));
      case BYTEA, UUID -> {
        var bytes = new byte[type.kind() == TypeKind.UUID ? 16 : random.nextInt(5)];
        random.nextBytes(bytes);
        yield Bytes.of(bytes);
      }
      case INTERVAL -> new Interval(random.nextInt(), random.nextInt(), random.nextLong()).toBits();
      case JSON, JSONB ->
          JsonForm.of(type)
              .parse(Bytes.of("{\"é\": [1.50, null, %d]}".formatted(random.nextInt(50))));
      default -> {
        var elements = new ListBuilder();
        for (int count = random.nextInt(4); count > 0; count--) {
          elements.add(random.nextInt(5) == 0 ? null : randomValue(type.element(), random));
        }
        yield elements.build();
      }
    };
  }
}
