package skein.engine.fragment;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.ValueOrder;

/// Seeded rows whose columns take the shapes that operators treat differently.
final class RandomRows {
  static final SqlType WIDE = SqlType.numeric(38, 2);
  static final List<SqlType> TYPES =
      List.of(SqlType.BIGINT, SqlType.BIGINT, WIDE, SqlType.DOUBLE, SqlType.TEXT, SqlType.INTERVAL);

  private static final double[] ODD_FLOATS = {
    0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, 1.5, -2
  };

  private RandomRows() {}

  static <T> T oneOf(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /// A source of values. Those made from equal seeds share their values, so that they join.
  static Function<Random, Datum> domain(SqlType type, long seed) {
    var shape = new Random(seed);
    int distinct = oneOf(shape, List.of(1, 3, 40, 600, 9000));
    long stride = oneOf(shape, List.of(1L, 1L, -7L, 1L << 20, 1L << 45, 0x1234_5678_9ABC_DEF1L));
    long base = oneOf(shape, List.of(0L, -20L, 1_000_000L, Long.MAX_VALUE));
    String prefix = oneOf(shape, List.of("", "é", "seven b", "a long common beginning\0"));
    boolean someWide = shape.nextBoolean();
    return random -> {
      int pick = random.nextInt(distinct);
      long value = base + pick * stride;
      return switch (type.kind()) {
        case NUMERIC ->
            someWide && pick % 5 == 4 ? new Int128(pick % 3 - 1, value) : Datum.of(value);
        case DOUBLE -> Datum.of(pick < ODD_FLOATS.length ? ODD_FLOATS[pick] : pick / 4.0 - 70);
        case TEXT -> Datum.of(prefix + (pick == 0 ? "" : pick));
        case INTERVAL -> new Interval(pick % 2, 30 * (pick / 2 % 2), pick / 4 - 3).toBits();
        default -> Datum.of(value);
      };
    };
  }

  static List<List<Datum>> rows(Random random, List<Function<Random, Datum>> domains, int count) {
    double[] nullShares =
        domains.stream()
            .mapToDouble(_ -> oneOf(random, List.of(0.0, 0.0, 0.0, 0.002, 0.3, 1.0)))
            .toArray();
    var rows = new ArrayList<List<Datum>>();
    while (rows.size() < count) {
      var row = new ArrayList<Datum>();
      for (int column = 0; column < domains.size(); column++) {
        row.add(
            random.nextDouble() < nullShares[column] ? null : domains.get(column).apply(random));
      }
      rows.add(row);
    }
    return rows;
  }

  static List<SqlType> types(Random random, int count) {
    return Stream.generate(() -> oneOf(random, TYPES)).limit(count).toList();
  }

  static List<Function<Random, Datum>> domains(Random random, List<SqlType> types) {
    return types.stream().map(type -> domain(type, random.nextLong())).toList();
  }

  /// The row with each value replaced by one that is equal exactly when SQL's values are.
  static List<Datum> canonical(List<SqlType> types, List<Datum> row) {
    var canonical = new ArrayList<Datum>();
    for (int column = 0; column < types.size(); column++) {
      Datum value = row.get(column);
      canonical.add(
          value instanceof Int128 bits ? ValueOrder.key(types.get(column).kind(), bits) : value);
    }
    return canonical;
  }
}
