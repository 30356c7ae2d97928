package skein.engine.function;

import static skein.engine.function.Failure.NEVER;

import java.math.RoundingMode;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.ElementSet;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.engine.json.Containment;
import skein.engine.json.JsonPrinter;
import skein.engine.json.JsonbParser;
import skein.engine.json.PathEdit;
import skein.engine.json.PathEdit.Action;
import skein.engine.text.ValueText;

/// Testing and changing jsonb.
public final class JsonbFunctions {
  /// The name of the function behind an assignment to a subscript.
  public static final String ASSIGN = "jsonb_set_element";

  private static final String SET =
      "`jsonb_set(target, path, value, create)`: with the value at the path. A last key that is missing is added, unless `create` is false.";
  private static final String SET_LAX =
      "As `jsonb_set`. The last argument says what a NULL value does: `use_json_null`, `delete_key`, `return_target` or `raise_exception`.";
  private static final String INSERT =
      "`jsonb_insert(target, path, value, after)`: with the value before or after an element, or under a new key.";
  private static final Bytes USE_JSON_NULL = Bytes.of("use_json_null");

  private JsonbFunctions() {}

  @SqlFunction(
      value = "jsonb @> jsonb -> boolean",
      fails = NEVER,
      doc = "Whether the first has all keys, values and elements of the second.")
  public static boolean contains(Bytes whole, Bytes part) {
    return Containment.contains(whole, part);
  }

  @SqlFunction(
      value = "jsonb <@ jsonb -> boolean",
      fails = NEVER,
      doc = "As `@>`, the other way round.")
  public static boolean isContained(Bytes part, Bytes whole) {
    return Containment.contains(whole, part);
  }

  @SqlFunction(
      value = {"jsonb ? text -> boolean", "jsonb_exists(jsonb, text) -> boolean"},
      fails = NEVER,
      doc = "Whether the text is a key of the object or a string in the array.")
  public static boolean hasKey(Bytes value, Bytes key) {
    return Containment.hasKey(value, key);
  }

  @SqlFunction(
      value = {"jsonb ?| text[] -> boolean", "jsonb_exists_any(jsonb, text[]) -> boolean"},
      fails = NEVER,
      doc = "Whether `?` holds for any of the texts.")
  public static boolean hasAnyKey(Bytes value, Bytes keys) {
    return someKey(value, PackedList.of(keys), true);
  }

  @SqlFunction(
      value = {"jsonb ?& text[] -> boolean", "jsonb_exists_all(jsonb, text[]) -> boolean"},
      fails = NEVER,
      doc = "Whether `?` holds for all of the texts.")
  public static boolean hasAllKeys(Bytes value, Bytes keys) {
    return !someKey(value, PackedList.of(keys), false);
  }

  private static boolean someKey(Bytes value, PackedList keys, boolean isPresent) {
    for (int index = 0; index < keys.size(); index++) {
      if (!keys.isNull(index) && hasKey(value, keys.bytes(index)) == isPresent) {
        return true;
      }
    }
    return false;
  }

  @SqlFunction(
      value = "jsonb || jsonb -> jsonb",
      doc =
          "Two objects merged, with the second's value for a shared key; or else an array of the elements of both.")
  public static Bytes concatenate(Bytes left, Bytes right) {
    JsonType type =
        Jsonb.type(left) == JsonType.OBJECT && Jsonb.type(right) == JsonType.OBJECT
            ? JsonType.OBJECT
            : JsonType.ARRAY;
    var children = new ListBuilder();
    for (Bytes side : List.of(left, right)) {
      if (Jsonb.type(side) == type) {
        children.addAll(Jsonb.children(side));
      } else {
        children.add(side);
      }
    }
    return Jsonb.container(type, children);
  }

  @SqlFunction(
      value = "jsonb - text -> jsonb",
      doc = "Without a key, or without a string in an array.")
  public static Bytes withoutKey(Bytes value, Bytes key) {
    return without(value, key::equals);
  }

  @SqlFunction(value = "jsonb - text[] -> jsonb", doc = "Without several keys or strings.")
  public static Bytes withoutKeys(Bytes value, Bytes keys) {
    return without(
        value, new ElementSet(TypeKind.TEXT, PackedList.of(keys), value.length() / 16)::contains);
  }

  private static Bytes without(Bytes value, Predicate<Bytes> goes) {
    JsonType type = containerType(value);
    PackedList children = Jsonb.children(value);
    int step = type == JsonType.OBJECT ? 2 : 1;
    var kept = new ListBuilder();
    for (int index = 0; index < children.size(); index += step) {
      Bytes child = children.bytes(index);
      boolean isDropped =
          type == JsonType.OBJECT
              ? goes.test(child)
              : Jsonb.type(child) == JsonType.STRING && goes.test(Jsonb.text(child));
      if (!isDropped) {
        kept.add(children, index, index + step);
      }
    }
    return Jsonb.container(type, kept);
  }

  @SqlFunction(value = "jsonb - integer -> jsonb", doc = "Without an element.")
  public static Bytes withoutElement(Bytes value, long index) {
    if (containerType(value) == JsonType.OBJECT) {
      throw Errors.invalidParameter("cannot delete from object using integer index");
    }
    return withoutPath(value, ListBuilder.of(List.of(Bytes.of(Long.toString(index)))));
  }

  private static JsonType containerType(Bytes value) {
    if (!Jsonb.type(value).isContainer()) {
      throw Errors.invalidParameter("cannot delete from scalar");
    }
    return Jsonb.type(value);
  }

  @SqlFunction(value = "jsonb #- text[] -> jsonb", doc = "Without what a path leads to.")
  public static Bytes withoutPath(Bytes target, Bytes path) {
    return edit(target, path, Action.DELETE, Jsonb.NULL);
  }

  @SqlFunction(value = "jsonb_set(jsonb, text[], jsonb, boolean) -> jsonb", doc = SET)
  @Parameters("jsonb_in, path, replacement, create_if_missing")
  public static Bytes setOrCreate(Bytes target, Bytes path, Bytes value, boolean creates) {
    return edit(target, path, creates ? Action.REPLACE_OR_ADD : Action.REPLACE, value);
  }

  @SqlFunction(value = "jsonb_set(jsonb, text[], jsonb) -> jsonb", doc = SET)
  public static Bytes set(Bytes target, Bytes path, Bytes value) {
    return setOrCreate(target, path, value, true);
  }

  @SqlFunction(
      value = "jsonb_set_lax(jsonb, text[], jsonb, boolean, text) -> jsonb",
      acceptsNulls = true,
      doc = SET_LAX)
  @Parameters("jsonb_in, path, replacement, create_if_missing = true, null_value_treatment")
  public static @Nullable Bytes setLaxAsTold(
      @Nullable Bytes target,
      @Nullable Bytes path,
      @Nullable Bytes value,
      @Nullable Boolean creates,
      @Nullable Bytes ifNull) {
    if (target == null || path == null || creates == null) {
      return null;
    }
    if (value != null && ifNull != null) {
      return setOrCreate(target, path, value, creates);
    }
    return switch (String.valueOf(ifNull)) {
      case "use_json_null" -> setOrCreate(target, path, Jsonb.NULL, creates);
      case "delete_key" -> withoutPath(target, path);
      case "return_target" -> target;
      case "raise_exception" ->
          throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "JSON value must not be null");
      default ->
          throw Errors.invalidParameter(
              "null_value_treatment must be \"delete_key\", \"return_target\", \"use_json_null\", or \"raise_exception\"");
    };
  }

  @SqlFunction(
      value = "jsonb_set_lax(jsonb, text[], jsonb, boolean) -> jsonb",
      acceptsNulls = true,
      doc = SET_LAX)
  public static @Nullable Bytes setLaxOrCreate(
      @Nullable Bytes target,
      @Nullable Bytes path,
      @Nullable Bytes value,
      @Nullable Boolean creates) {
    return setLaxAsTold(target, path, value, creates, USE_JSON_NULL);
  }

  @SqlFunction(
      value = "jsonb_set_lax(jsonb, text[], jsonb) -> jsonb",
      acceptsNulls = true,
      doc = SET_LAX)
  public static @Nullable Bytes setLax(
      @Nullable Bytes target, @Nullable Bytes path, @Nullable Bytes value) {
    return setLaxOrCreate(target, path, value, true);
  }

  @SqlFunction(value = "jsonb_insert(jsonb, text[], jsonb, boolean) -> jsonb", doc = INSERT)
  @Parameters("jsonb_in, path, replacement, insert_after")
  public static Bytes insertBeside(Bytes target, Bytes path, Bytes value, boolean isAfter) {
    return edit(target, path, isAfter ? Action.INSERT_AFTER : Action.INSERT_BEFORE, value);
  }

  @SqlFunction(value = "jsonb_insert(jsonb, text[], jsonb) -> jsonb", doc = INSERT)
  public static Bytes insert(Bytes target, Bytes path, Bytes value) {
    return insertBeside(target, path, value, false);
  }

  @SqlFunction(value = ASSIGN + "(jsonb, text[], jsonb) -> jsonb", acceptsNulls = true)
  public static @Nullable Bytes assign(
      @Nullable Bytes target, @Nullable Bytes path, @Nullable Bytes value) {
    if (target == null || path == null) {
      return null;
    }
    return edit(target, path, Action.ASSIGN, value == null ? Jsonb.NULL : value);
  }

  private static Bytes edit(Bytes target, Bytes path, Action action, Bytes value) {
    return new PathEdit(PackedList.of(path), action, value).apply(target);
  }

  @SqlFunction(value = "jsonb_pretty(jsonb) -> text", doc = "Indented text.")
  public static Bytes pretty(Bytes value) {
    return JsonPrinter.pretty(value);
  }

  @SqlCast(from = TypeKind.JSON, to = TypeKind.JSONB, context = CastContext.ASSIGNMENT)
  public static Bytes fromJson(Bytes text) {
    return JsonbParser.parse(text);
  }

  @SqlCast(from = TypeKind.JSONB, to = TypeKind.JSON, context = CastContext.ASSIGNMENT)
  public static Bytes toJson(Bytes value) {
    return JsonPrinter.print(value);
  }

  @SqlCast(
      from = TypeKind.JSONB,
      to = {
        TypeKind.BOOLEAN,
        TypeKind.SMALLINT,
        TypeKind.INTEGER,
        TypeKind.BIGINT,
        TypeKind.REAL,
        TypeKind.DOUBLE,
        TypeKind.NUMERIC
      },
      context = CastContext.EXPLICIT)
  public static Datum toScalar(CallSite site, Bytes value) {
    SqlType target = site.resultType();
    JsonType type = Jsonb.type(value);
    if (type != (target.kind() == TypeKind.BOOLEAN ? JsonType.BOOLEAN : JsonType.NUMBER)) {
      throw Errors.invalidParameter(
          "cannot cast jsonb "
              + (type == JsonType.NUMBER ? "numeric" : type)
              + " to type "
              + target.kind().sqlName());
    }
    Bytes text = Jsonb.text(value);
    if (target.kind().isInteger() && hasPoint(text)) {
      text = Bytes.of(Jsonb.decimal(value).setScale(0, RoundingMode.HALF_UP).toPlainString());
    }
    return ValueText.parse(target, text, site.zone());
  }

  private static boolean hasPoint(Bytes number) {
    boolean found = false;
    for (int index = 0; index < number.length(); index++) {
      found |= number.at(index) == '.';
    }
    return found;
  }
}
