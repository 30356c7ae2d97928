package skein.core.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/// A signed 128-bit integer in two's complement.
public record Int128(long high, long low) implements Datum, Comparable<Int128> {
  public static Int128 of(long value) {
    return new Int128(value >> 63, value);
  }

  /// @throws ArithmeticException if the value needs more than 128 bits
  public static Int128 of(BigInteger value) {
    return new Int128(value.shiftRight(64).longValueExact(), value.longValue());
  }

  public boolean fitsLong() {
    return high == low >> 63;
  }

  /// @throws ArithmeticException if the value needs more than 64 bits
  public long longValueExact() {
    if (!fitsLong()) {
      throw new ArithmeticException("long overflow");
    }
    return low;
  }

  public BigInteger toBigInteger() {
    return fitsLong()
        ? BigInteger.valueOf(low)
        : new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
  }

  public BigDecimal toBigDecimal(int scale) {
    return fitsLong() ? BigDecimal.valueOf(low, scale) : new BigDecimal(toBigInteger(), scale);
  }

  @Override
  public int compareTo(Int128 other) {
    return high != other.high
        ? Long.compare(high, other.high)
        : Long.compareUnsigned(low, other.low);
  }

  @Override
  public String toString() {
    return toBigInteger().toString();
  }
}
