package skein.engine.text;

import java.math.BigInteger;
import java.util.Random;
import java.util.UUID;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.decimal.Decimals;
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
