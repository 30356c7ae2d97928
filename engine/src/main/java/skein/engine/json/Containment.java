package skein.engine.json;

import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.ElementSet;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.PackedList;
import skein.core.value.ValueOrder;

/// Whether one jsonb value has all that another has.
public final class Containment {
  /// From this many wanted elements on, each is first looked up whole, by hash.
  private static final int HASHED_FROM = 16;

  private Containment() {}

  public static boolean contains(Bytes whole, Bytes part) {
    // Only at the top does an array contain a bare scalar.
    return (Jsonb.type(whole) == JsonType.ARRAY && !Jsonb.type(part).isContainer())
        ? hasElement(Jsonb.children(whole), part)
        : covers(whole, part);
  }

  /// Whether `key` is a key of an object, a string in an array, or the string itself.
  public static boolean hasKey(Bytes value, Bytes key) {
    return switch (Jsonb.type(value)) {
      case OBJECT -> Jsonb.member(value, key) != null;
      case ARRAY -> hasElement(Jsonb.children(value), Jsonb.scalar(JsonType.STRING, key));
      case STRING -> Jsonb.text(value).equals(key);
      case NULL, NUMBER, BOOLEAN -> false;
    };
  }

  private static boolean covers(Bytes whole, Bytes part) {
    JsonType type = Jsonb.type(part);
    if (Jsonb.type(whole) != type) {
      return false;
    }
    return switch (type) {
      case OBJECT -> hasMembers(whole, Jsonb.children(part));
      case ARRAY -> hasElements(Jsonb.children(whole), Jsonb.children(part));
      case NUMBER -> ValueOrder.equal(TypeKind.JSONB, whole, part);
      case NULL, STRING, BOOLEAN -> whole.equals(part);
    };
  }

  private static boolean hasMembers(Bytes object, PackedList wanted) {
    for (int index = 0; index < wanted.size(); index += 2) {
      Bytes member = Jsonb.member(object, wanted.bytes(index));
      if (member == null || !covers(member, wanted.bytes(index + 1))) {
        return false;
      }
    }
    return true;
  }

  private static boolean hasElements(PackedList elements, PackedList wanted) {
    ElementSet exact =
        wanted.size() < HASHED_FROM
            ? null
            : new ElementSet(TypeKind.JSONB, elements, wanted.size());
    for (int index = 0; index < wanted.size(); index++) {
      Bytes part = wanted.bytes(index);
      if ((exact == null || !exact.contains(part)) && !hasElement(elements, part)) {
        return false;
      }
    }
    return true;
  }

  private static boolean hasElement(PackedList elements, Bytes part) {
    for (int index = 0; index < elements.size(); index++) {
      if (covers(elements.bytes(index), part)) {
        return true;
      }
    }
    return false;
  }
}
