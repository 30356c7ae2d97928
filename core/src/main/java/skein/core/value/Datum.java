package skein.core.value;

/// One value, held as its [skein.core.type.TypeKind] says. SQL's NULL is Java's null.
public sealed interface Datum permits Int128, Bytes {
  static Int128 of(long value) {
    return Int128.of(value);
  }

  static Int128 of(boolean value) {
    return Int128.of(value ? 1 : 0);
  }

  static Int128 of(double value) {
    return Int128.of(Double.doubleToRawLongBits(value));
  }

  static Bytes of(String text) {
    return Bytes.of(text);
  }

  default long asLong() {
    return ((Int128) this).low();
  }

  default double asDouble() {
    return Double.longBitsToDouble(asLong());
  }

  default boolean asBoolean() {
    return asLong() != 0;
  }
}
