package skein.storage.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import skein.core.catalog.Compression;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

class RowPagesTest {
  private static final List<TypeKind> KINDS =
      List.of(TypeKind.BIGINT, TypeKind.DOUBLE, TypeKind.NUMERIC, TypeKind.INTERVAL, TypeKind.TEXT);

  @Test
  void givesBackTheWantedColumns() {
    for (int seed = 0; seed < 60; seed++) {
      var random = new Random(seed);
      int count = RandomColumns.length(random);
      List<SqlType> types =
          random
              .ints(1 + random.nextInt(18), 0, KINDS.size())
              .mapToObj(KINDS::get)
              .map(SqlType::of)
              .toList();
      List<Vector> columns =
          types.stream().map(type -> RandomColumns.vector(random, type, count)).toList();
      var into = new VectorBuilder[types.size()];
      Arrays.setAll(
          into,
          column ->
              column == 0 || random.nextBoolean() ? new VectorBuilder(types.get(column), 1) : null);

      var codec = new RowPages(types);
      codec
          .encode(columns, count, RandomColumns.compression(random))
          .forEach(page -> codec.decode(page, into));

      for (int column = 0; column < into.length; column++) {
        if (into[column] != null) {
          assertThat(RandomColumns.values(into[column].build(), into[column].size()))
              .as("seed %d, column %d", seed, column)
              .isEqualTo(RandomColumns.values(columns.get(column), count));
        }
      }
    }
  }

  @Test
  void cutsPagesAtSixteenKibibytes() {
    // A byte of NULL flags and eight of value.
    List<RowPages.Page> pages =
        new RowPages(List.of(SqlType.of(TypeKind.DOUBLE)))
            .encode(List.of(FixedVector.of(new long[4000])), 4000, Compression.LOW);

    assertThat(pages).extracting(RowPages.Page::rowCount).containsExactly(1821, 1821, 358);
  }
}
