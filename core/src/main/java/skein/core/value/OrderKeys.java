package skein.core.value;

import skein.core.type.TypeKind;

/// Makes bytes whose order and equality are PostgreSQL's for an array or a jsonb value. No key is
/// the start of another. Hashes of these keys place stored rows, so they must never change.
final class OrderKeys {
  private static final int END = 0;
  private static final int ELEMENT = 1;
  private static final int NULL_ELEMENT = 2;

  /// Lengths are added to it for positive numbers, and taken from it for negative ones.
  private static final int ZERO = 0x80;

  private final TextBuilder out;

  private OrderKeys(int expectedBytes) {
    out = new TextBuilder(expectedBytes);
  }

  static Bytes of(TypeKind kind, Bytes value) {
    var key = new OrderKeys(value.length() + 16);
    key.value(kind, value);
    return key.out.build();
  }

  private void value(TypeKind kind, Datum value) {
    switch (value) {
      case Int128 bits -> integer(ValueOrder.key(kind, bits));
      case Bytes array when kind.isArray() -> array(kind.element(), PackedList.of(array));
      case Bytes document when kind == TypeKind.JSONB -> document(document);
      case Bytes text -> text(text);
    }
  }

  private void array(TypeKind kind, PackedList elements) {
    for (int index = 0; index < elements.size(); index++) {
      Datum element = elements.value(kind, index);
      out.appendByte(element == null ? NULL_ELEMENT : ELEMENT);
      if (element != null) {
        value(kind, element);
      }
    }
    out.appendByte(END);
  }

  private void integer(Int128 value) {
    long sign = value.high() >> 63;
    int bits =
        value.high() == sign
            ? Long.SIZE - Long.numberOfLeadingZeros(value.low() ^ sign)
            : 2 * Long.SIZE - Long.numberOfLeadingZeros(value.high() ^ sign);
    int length = Math.ceilDiv(bits, Byte.SIZE);
    out.appendByte(sign == 0 ? ZERO + length : ZERO - 1 - length);
    for (int index = length - 1; index >= 0; index--) {
      long word = index < Long.BYTES ? value.low() : value.high();
      out.appendByte((int) (word >> (index % Long.BYTES * Byte.SIZE)));
    }
  }

  private void text(Bytes text) {
    int copied = 0;
    for (int index = 0; index < text.length(); index++) {
      if (text.at(index) == 0) {
        out.append(text.slice(copied, index + 1));
        out.appendByte(1);
        copied = index + 1;
      }
    }
    out.append(text.slice(copied, text.length()));
    out.appendByte(END);
    out.appendByte(END);
  }

  /// An empty array at the top sorts before everything, as it does in PostgreSQL.
  private void document(Bytes value) {
    if (Jsonb.type(value) == JsonType.ARRAY && Jsonb.children(value).size() == 0) {
      out.appendByte(END);
    } else {
      jsonb(value);
    }
  }

  private void jsonb(Bytes value) {
    JsonType type = Jsonb.type(value);
    out.appendByte(1 + type.code);
    switch (type) {
      case NULL, STRING, BOOLEAN -> text(Jsonb.text(value));
      case NUMBER -> number(Jsonb.text(value));
      case ARRAY, OBJECT -> {
        PackedList children = Jsonb.children(value);
        integer(Int128.of(children.size()));
        for (int index = 0; index < children.size(); index++) {
          if (type == JsonType.OBJECT && index % 2 == 0) {
            text(children.bytes(index));
          } else {
            jsonb(children.bytes(index));
          }
        }
      }
    }
  }

  /// The signed count of whole digits, and then the digits without the zeros that end a fraction.
  private void number(Bytes text) {
    int flip = text.at(0) == '-' ? -1 : 0;
    int point = 0;
    while (point < text.length() && text.at(point) != '.') {
      point++;
    }
    int end = text.length();
    while (end > point && (text.at(end - 1) == '0' || text.at(end - 1) == '.')) {
      end--;
    }
    integer(Int128.of(point ^ flip));
    for (int index = 0; index < end; index++) {
      out.appendByte(text.at(index) ^ flip);
    }
    out.appendByte(END ^ flip);
  }
}
