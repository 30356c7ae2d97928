package skein.engine.function;

import static skein.engine.function.Failure.NEVER;

import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;

/// Reads and changes the bytes and bits of a bytea.
public final class ByteFunctions {
  private ByteFunctions() {}

  @SqlFunction(
      value = "get_byte(bytea, integer) -> integer",
      doc = "The byte at an index, counted from 0.")
  public static long byteAt(Bytes value, long index) {
    return Byte.toUnsignedLong(value.at((int) checked(index, value.length())));
  }

  @SqlFunction(
      value = "set_byte(bytea, integer, integer) -> bytea",
      doc = "With another byte at an index.")
  public static Bytes withByte(Bytes value, long index, long replacement) {
    byte[] changed = value.toArray();
    changed[(int) checked(index, changed.length)] = (byte) replacement;
    return Bytes.of(changed);
  }

  @SqlFunction(
      value = "get_bit(bytea, bigint) -> integer",
      doc = "The bit at an index, counted from the lowest of the first byte.")
  public static long bitAt(Bytes value, long index) {
    return (byteAt(value, checked(index, (long) Byte.SIZE * value.length()) / Byte.SIZE)
            >> (index % Byte.SIZE))
        & 1;
  }

  @SqlFunction(
      value = "set_bit(bytea, bigint, integer) -> bytea",
      doc = "With another bit at an index.")
  public static Bytes withBit(Bytes value, long index, long bit) {
    long change = (bitAt(value, index) ^ bit) << (index % Byte.SIZE);
    if (bit != 0 && bit != 1) {
      throw Errors.invalidParameter("new bit must be 0 or 1");
    }
    return withByte(value, index / Byte.SIZE, byteAt(value, index / Byte.SIZE) ^ change);
  }

  private static long checked(long index, long count) {
    if (index < 0 || index >= count) {
      throw SqlError.of(
          SqlState.ARRAY_SUBSCRIPT_ERROR, "index %d out of valid range, 0..%d", index, count - 1);
    }
    return index;
  }

  @SqlFunction(
      value = "bit_count(bytea) -> bigint",
      fails = NEVER,
      doc = "The number of bits that are set.")
  public static long bitCount(Bytes value) {
    long count = 0;
    for (int index = 0; index < value.length(); index++) {
      count += Integer.bitCount(Byte.toUnsignedInt(value.at(index)));
    }
    return count;
  }

  @SqlFunction(
      value = "ltrim(bytea, bytea) -> bytea",
      fails = NEVER,
      doc = "Removes the given bytes from the start.")
  public static Bytes trimStart(Bytes value, Bytes unwanted) {
    int start = 0;
    while (start < value.length() && holds(unwanted, value.at(start))) {
      start++;
    }
    return value.slice(start, value.length());
  }

  @SqlFunction(
      value = "rtrim(bytea, bytea) -> bytea",
      fails = NEVER,
      doc = "Removes the given bytes from the end.")
  public static Bytes trimEnd(Bytes value, Bytes unwanted) {
    int end = value.length();
    while (end > 0 && holds(unwanted, value.at(end - 1))) {
      end--;
    }
    return value.slice(0, end);
  }

  @SqlFunction(
      value = "btrim(bytea, bytea) -> bytea",
      fails = NEVER,
      doc = "Removes the given bytes from both ends.")
  public static Bytes trim(Bytes value, Bytes unwanted) {
    return trimEnd(trimStart(value, unwanted), unwanted);
  }

  private static boolean holds(Bytes bytes, byte wanted) {
    for (int index = 0; index < bytes.length(); index++) {
      if (bytes.at(index) == wanted) {
        return true;
      }
    }
    return false;
  }

  @SqlFunction(
      value = "overlay(bytea, bytea, integer, integer) -> bytea",
      doc = "`overlay(bytes PLACING other FROM position FOR count)`.")
  public static Bytes overlay(Bytes value, Bytes other, long position, long count) {
    return TextFunctions.concatenate(
        TextFunctions.concatenate(BinaryFunctions.substring(value, 1, position - 1), other),
        BinaryFunctions.substringFrom(value, IntegerFunctions.addInteger(position, count)));
  }

  @SqlFunction(
      value = "overlay(bytea, bytea, integer) -> bytea",
      doc = "Overwrites as many bytes as the second argument has.")
  public static Bytes overwrite(Bytes value, Bytes other, long position) {
    return overlay(value, other, position, other.length());
  }
}
