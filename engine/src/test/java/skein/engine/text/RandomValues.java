package skein.engine.text;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;
import skein.engine.decimal.Decimals;
import skein.engine.json.JsonPrinter;
import skein.engine.time.Dates;
import skein.engine.time.Timestamps;

/// Values from the whole range of each type, with small ones as likely as large ones.
public final class RandomValues {
  private static final int[] CHARACTERS = "ab Z'\\é日🙂".codePoints().toArray();

  private RandomValues() {}

  public static Datum next(SqlType type, Random random) {
    return switch (type.kind()) {
      case BOOLEAN -> Datum.of(random.nextBoolean());
      case SMALLINT -> Datum.of(signed(random, Short.SIZE));
      case INTEGER -> Datum.of(signed(random, Integer.SIZE));
      case BIGINT -> Datum.of(signed(random, Long.SIZE));
      case REAL -> Datum.of((double) Float.intBitsToFloat(random.nextInt() & 0xff7f_ffff));
      case DOUBLE ->
          Datum.of(
              random.nextBoolean()
                  ? random.nextInt() / 100.0
                  : Double.longBitsToDouble(random.nextLong() & 0xffef_ffff_ffff_ffffL));
      case NUMERIC -> {
        BigInteger magnitude =
            new BigInteger(128, random)
                .mod(BigInteger.TEN.pow(1 + random.nextInt(Decimals.digits(type))));
        yield Int128.of(random.nextBoolean() ? magnitude : magnitude.negate());
      }
      case CHAR -> Bytes.of(text(random, 20).stripTrailing());
      case VARCHAR, TEXT -> Bytes.of(text(random, 20));
      case BYTEA -> bytes(random, random.nextInt(20));
      case UUID -> bytes(random, 16);
      case DATE -> Datum.of(date(random));
      case TIME -> Datum.of(time(random));
      case TIMESTAMP, TIMESTAMPTZ -> Datum.of(Timestamps.of(date(random), time(random)));
      case INTERVAL ->
          new Interval(
                  (int) signed(random, Integer.SIZE),
                  (int) signed(random, Integer.SIZE),
                  signed(random, 54))
              .toBits();
      case JSON -> JsonPrinter.pretty(jsonb(random, 3));
      case JSONB -> jsonb(random, 3);
      default -> {
        var elements = new ListBuilder();
        for (int count = random.nextInt(5); count > 0; count--) {
          elements.add(random.nextInt(6) == 0 ? null : next(type.element(), random));
        }
        yield elements.build();
      }
    };
  }

  /// A value with at most `depth` levels of containers.
  public static Bytes jsonb(Random random, int depth) {
    JsonType type = List.of(JsonType.values()).get(random.nextInt(depth == 0 ? 4 : 6));
    return switch (type) {
      case NULL -> Jsonb.NULL;
      case STRING ->
          Jsonb.scalar(
              type, Bytes.of(text(random, 4) + (random.nextInt(4) == 0 ? "\"\n\u0001" : "")));
      case NUMBER -> Jsonb.of(BigDecimal.valueOf(signed(random, 12), random.nextInt(-1, 3)));
      case BOOLEAN -> Jsonb.of(random.nextBoolean());
      case ARRAY, OBJECT -> {
        var children = new ListBuilder();
        for (int count = random.nextInt(4); count > 0; count--) {
          if (type == JsonType.OBJECT) {
            children.add(Bytes.of(text(random, 2)));
          }
          children.add(jsonb(random, depth - 1));
        }
        yield Jsonb.container(type, children);
      }
    };
  }

  public static String text(Random random, int maxLength) {
    int[] characters =
        random
            .ints(random.nextInt(maxLength + 1), 0, CHARACTERS.length)
            .map(index -> CHARACTERS[index])
            .toArray();
    return new String(characters, 0, characters.length);
  }

  private static long signed(Random random, int bits) {
    return random.nextLong() >> (Long.SIZE - 1 - random.nextInt(bits));
  }

  private static long date(Random random) {
    return random.nextBoolean()
        ? random.nextInt(-30_000, 30_000)
        : random.nextLong(Dates.MIN + 1, Dates.MAX);
  }

  private static long time(Random random) {
    long micros = random.nextLong(Interval.MICROS_PER_DAY);
    return micros - micros % Decimals.longPowerOfTen(random.nextInt(8));
  }

  private static Bytes bytes(Random random, int length) {
    var bytes = new byte[length];
    random.nextBytes(bytes);
    return Bytes.of(bytes);
  }
}
