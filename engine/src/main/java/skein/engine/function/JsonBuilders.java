package skein.engine.function;

import static skein.engine.function.Volatility.STABLE;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.JsonType;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.engine.json.JsonForm;
import skein.engine.json.Spacing;
import skein.engine.text.ValueText;

/// Making json and jsonb of SQL's values.
public final class JsonBuilders {
  /// The ids of the functions that make an object of a row, given its names and values in turn.
  public static final String JSON_ROW = "_json_row(any)";

  public static final String JSONB_ROW = "_jsonb_row(any)";

  private static final Bytes NULL = Bytes.of("null");
  private static final String OBJECT =
      "An object of strings, from one array of keys and values in turn, or from one of each.";

  private JsonBuilders() {}

  /// Converts SQL's values to one form of JSON.
  public record Converter(JsonForm form, ZoneId zone) {
    public Bytes value(SqlType type, @Nullable Datum value) {
      if (value == null) {
        return form.literal(JsonType.NULL, NULL);
      }
      TypeKind kind = type.kind();
      if (kind.isArray()) {
        var elements = new ListBuilder();
        for (Datum element : PackedList.of((Bytes) value).values(kind.element())) {
          elements.add(value(type.element(), element));
        }
        return form.container(JsonType.ARRAY, elements, Spacing.TIGHT);
      }
      return switch (kind) {
        case JSON, JSONB -> {
          JsonForm own = JsonForm.of(type);
          yield own.equals(form) ? (Bytes) value : form.parse(own.print((Bytes) value));
        }
        case BOOLEAN -> form.literal(JsonType.BOOLEAN, text(type, value));
        case SMALLINT, INTEGER, BIGINT, NUMERIC -> form.literal(JsonType.NUMBER, text(type, value));
        case REAL, DOUBLE ->
            Double.isFinite(value.asDouble())
                ? form.parse(text(type, value))
                : form.string(text(type, value));
        default -> form.string(text(type, value));
      };
    }

    public Bytes key(SqlType type, @Nullable Datum key) {
      if (key == null) {
        throw Errors.invalidParameter("key must not be null");
      }
      if (type.kind().isNested() || type.kind() == TypeKind.JSON) {
        throw Errors.invalidParameter("key value must be scalar, not array, composite, or json");
      }
      return text(type, key);
    }

    private Bytes text(SqlType type, Datum value) {
      return switch (type.kind()) {
        case BOOLEAN -> Bytes.of(Boolean.toString(value.asBoolean()));
        case TIMESTAMP, TIMESTAMPTZ -> Bytes.of(iso(ValueText.format(type, value, zone)));
        default -> ValueText.formatBytes(type, value, zone);
      };
    }
  }

  /// ISO 8601 has a T before the time, and minutes in every offset.
  private static String iso(String timestamp) {
    var text = new StringBuilder(timestamp);
    text.setCharAt(timestamp.indexOf(' '), 'T');
    int end = timestamp.length() - (timestamp.endsWith(" BC") ? " BC".length() : 0);
    char sign = timestamp.charAt(end - "+00".length());
    return (sign == '+' || sign == '-') ? text.insert(end, ":00").toString() : text.toString();
  }

  private static Converter converter(CallSite site) {
    return new Converter(JsonForm.of(site.resultType()), site.zone());
  }

  @SqlFunction(
      value = {
        "to_jsonb(any) -> jsonb",
        "to_json(any) -> json",
        "array_to_json(anyarray) -> json",
        "row_to_json(json) -> json"
      },
      volatility = STABLE,
      doc = "A number, a boolean, an array, an object for a row, or else a string.")
  public static Bytes toJson(CallSite site, Datum value) {
    return converter(site).value(site.argumentTypes().getFirst(), value);
  }

  @SqlFunction(
      value = {
        "jsonb_build_array(any...) -> jsonb",
        "jsonb_build_array() -> jsonb",
        "json_build_array(any...) -> json",
        "json_build_array() -> json"
      },
      acceptsNulls = true,
      volatility = STABLE,
      doc = "An array of the arguments.")
  public static Bytes buildArray(CallSite site, @Nullable Datum[] values) {
    Converter converter = converter(site);
    var elements = new ListBuilder();
    for (int index = 0; index < values.length; index++) {
      elements.add(converter.value(site.argumentTypes().get(index), values[index]));
    }
    return converter.form().container(JsonType.ARRAY, elements, Spacing.BUILT);
  }

  @SqlFunction(
      value = {
        "jsonb_build_object(any...) -> jsonb",
        "jsonb_build_object() -> jsonb",
        "json_build_object(any...) -> json",
        "json_build_object() -> json"
      },
      acceptsNulls = true,
      volatility = STABLE,
      doc = "An object of keys and values in turn.")
  public static Bytes buildObject(CallSite site, @Nullable Datum[] arguments) {
    if (arguments.length % 2 != 0) {
      throw Errors.invalidParameter("argument list must have even number of elements");
    }
    return object(site, arguments, Spacing.BUILT);
  }

  @SqlFunction(
      value = {"_jsonb_row(any...) -> jsonb", "_json_row(any...) -> json"},
      acceptsNulls = true,
      volatility = STABLE)
  public static Bytes row(CallSite site, @Nullable Datum[] namesAndValues) {
    return object(site, namesAndValues, Spacing.TIGHT);
  }

  private static Bytes object(CallSite site, @Nullable Datum[] arguments, Spacing spacing) {
    Converter converter = converter(site);
    List<SqlType> types = site.argumentTypes();
    var pairs = new ListBuilder();
    for (int index = 0; index < arguments.length; index += 2) {
      pairs.add(converter.key(types.get(index), arguments[index]));
      pairs.add(converter.value(types.get(index + 1), arguments[index + 1]));
    }
    return converter.form().container(JsonType.OBJECT, pairs, spacing);
  }

  @SqlFunction(
      value = {"jsonb_object(text[]) -> jsonb", "json_object(text[]) -> json"},
      doc = OBJECT)
  public static Bytes objectOfPairs(CallSite site, Bytes array) {
    PackedList texts = PackedList.of(array);
    if (texts.size() % 2 != 0) {
      throw SqlError.of(SqlState.ARRAY_SUBSCRIPT_ERROR, "array must have even number of elements");
    }
    Converter converter = converter(site);
    var pairs = new ListBuilder();
    for (int index = 0; index < texts.size(); index += 2) {
      if (texts.isNull(index)) {
        throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "null value not allowed for object key");
      }
      pairs.add(texts.bytes(index));
      pairs.add(converter.value(SqlType.TEXT, texts.value(TypeKind.TEXT, index + 1)));
    }
    return converter.form().container(JsonType.OBJECT, pairs, Spacing.BUILT);
  }

  @SqlFunction(
      value = {"jsonb_object(text[], text[]) -> jsonb", "json_object(text[], text[]) -> json"},
      doc = OBJECT)
  public static Bytes objectOfKeysAndValues(CallSite site, Bytes keyArray, Bytes valueArray) {
    PackedList keys = PackedList.of(keyArray);
    PackedList values = PackedList.of(valueArray);
    if (keys.size() != values.size()) {
      throw SqlError.of(SqlState.ARRAY_SUBSCRIPT_ERROR, "mismatched array dimensions");
    }
    var texts = new ListBuilder();
    for (int index = 0; index < keys.size(); index++) {
      texts.add(keys, index, index + 1);
      texts.add(values, index, index + 1);
    }
    return objectOfPairs(site, texts.build());
  }
}
