package skein.engine.json;

import com.google.common.primitives.Ints;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.JsonType;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;

/// One of the two ways to hold JSON, so that a function of both json and jsonb is written once.
public sealed interface JsonForm permits TextForm, BinaryForm {

  /// The form of json or jsonb, or of an array of either.
  static JsonForm of(SqlType type) {
    return type.kind().element() == TypeKind.JSON ? TextForm.INSTANCE : BinaryForm.INSTANCE;
  }

  /// Checks JSON text, which is valid UTF-8, and converts it.
  Bytes parse(Bytes text);

  /// The value as JSON text.
  Bytes print(Bytes value);

  JsonType type(Bytes value);

  /// The [PackedList] of an array's elements, or of an object's keys and values.
  Bytes contents(Bytes container);

  /// Null if `value` is no object or lacks the key.
  @Nullable Bytes member(Bytes value, Bytes key);

  /// The contents of a string.
  Bytes unquote(Bytes string);

  Bytes string(Bytes text);

  /// A number, a boolean or null, from its text.
  Bytes literal(JsonType type, Bytes text);

  /// @param children elements, or keys and values
  Bytes container(JsonType type, ListBuilder children, Spacing spacing);

  default PackedList children(Bytes container) {
    return PackedList.of(contents(container));
  }

  /// Null if `value` is no array or lacks the element.
  ///
  /// @param index counts from 0 or, if negative, from the end
  default @Nullable Bytes element(Bytes value, long index) {
    if (type(value) != JsonType.ARRAY) {
      return null;
    }
    PackedList elements = children(value);
    long position = index < 0 ? index + elements.size() : index;
    return position < 0 || position >= elements.size() ? null : elements.bytes((int) position);
  }

  /// The value as SQL text: a string loses its quotes, and JSON's null is SQL's.
  default @Nullable Bytes asText(@Nullable Bytes value) {
    if (value == null) {
      return null;
    }
    return switch (type(value)) {
      case NULL -> null;
      case STRING -> unquote(value);
      default -> print(value);
    };
  }

  /// The index that a step of a path stands for, or null if it is no integer.
  static @Nullable Integer index(Bytes step) {
    String text = step.toString().stripLeading();
    return Ints.tryParse(text.startsWith("+") ? text.substring(1) : text);
  }
}
