package skein.engine.function;

import static java.util.Objects.requireNonNull;
import static skein.engine.function.Failure.NEVER;

import java.time.ZoneId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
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

/// Looking inside json and jsonb.
public final class JsonFunctions {
  /// The id of the function that gives a member of an object as the type that the call has.
  public static final String FIELD = "_json_field(any,text)";

  private static final String ELEMENT =
      "An element of an array, counted from 0, or from the end if negative";
  private static final String PATH = "What a path of keys and indexes leads to";

  private JsonFunctions() {}

  /// The form of a call's first argument.
  public static final class Document implements CallState {
    private final JsonForm form;

    public Document(CallSite site) {
      form = JsonForm.of(site.argumentTypes().getFirst());
    }
  }

  @SqlFunction(
      value = {"jsonb -> text -> jsonb", "json -> text -> json"},
      doc = "The value of a key, or NULL.")
  public static @Nullable Bytes member(Document document, Bytes value, Bytes key) {
    return document.form.member(value, key);
  }

  @SqlFunction(
      value = {"jsonb ->> text -> text", "json ->> text -> text"},
      doc = "The value of a key, as text.")
  public static @Nullable Bytes memberText(Document document, Bytes value, Bytes key) {
    return document.form.asText(member(document, value, key));
  }

  @SqlFunction(
      value = {"jsonb -> integer -> jsonb", "json -> integer -> json"},
      doc = ELEMENT + ".")
  public static @Nullable Bytes element(Document document, Bytes value, long index) {
    return document.form.element(value, index);
  }

  @SqlFunction(
      value = {"jsonb ->> integer -> text", "json ->> integer -> text"},
      doc = ELEMENT + ", as text.")
  public static @Nullable Bytes elementText(Document document, Bytes value, long index) {
    return document.form.asText(element(document, value, index));
  }

  @SqlFunction(
      value = {"jsonb #> text[] -> jsonb", "json #> text[] -> json"},
      doc = PATH + ".")
  public static @Nullable Bytes atPath(Document document, Bytes value, Bytes path) {
    PackedList steps = PackedList.of(path);
    Bytes found = value;
    for (int index = 0; found != null && index < steps.size(); index++) {
      found = steps.isNull(index) ? null : child(document.form, found, steps.bytes(index));
    }
    return found;
  }

  private static @Nullable Bytes child(JsonForm form, Bytes value, Bytes step) {
    if (form.type(value) != JsonType.ARRAY) {
      return form.member(value, step);
    }
    Integer index = JsonForm.index(step);
    return index == null ? null : form.element(value, index);
  }

  @SqlFunction(
      value = {"jsonb #>> text[] -> text", "json #>> text[] -> text"},
      doc = PATH + ", as text.")
  public static @Nullable Bytes textAtPath(Document document, Bytes value, Bytes path) {
    return document.form.asText(atPath(document, value, path));
  }

  @SqlFunction(
      value = {
        "jsonb_extract_path(jsonb, text...) -> jsonb",
        "json_extract_path(json, text...) -> json"
      },
      doc = PATH + ".")
  public static @Nullable Bytes extractPath(Document document, Bytes value, Bytes[] steps) {
    return atPath(document, value, ListBuilder.of(Arrays.asList(steps)));
  }

  @SqlFunction(
      value = {
        "jsonb_extract_path_text(jsonb, text...) -> text",
        "json_extract_path_text(json, text...) -> text"
      },
      doc = PATH + ", as text.")
  public static @Nullable Bytes extractPathText(Document document, Bytes value, Bytes[] steps) {
    return document.form.asText(extractPath(document, value, steps));
  }

  @SqlFunction(
      value = {"jsonb_typeof(jsonb) -> text", "json_typeof(json) -> text"},
      fails = NEVER,
      doc = "One of `object`, `array`, `string`, `number`, `boolean` and `null`.")
  public static String typeOf(Document document, Bytes value) {
    return document.form.type(value).toString();
  }

  @SqlFunction(
      value = {"jsonb_array_length(jsonb) -> integer", "json_array_length(json) -> integer"},
      doc = "The number of elements.")
  public static long arrayLength(Document document, Bytes array) {
    return PackedList.of(contents(document, array, JsonType.ARRAY, "get array length of")).size();
  }

  @SqlFunction(
      value = {
        "jsonb_array_elements(jsonb) -> setof value jsonb",
        "json_array_elements(json) -> setof value json"
      },
      doc = "A row for each element.")
  public static Bytes elements(Document document, Bytes array) {
    return contents(document, array, JsonType.ARRAY, "extract elements from");
  }

  @SqlFunction(
      value = {
        "jsonb_array_elements_text(jsonb) -> setof value text",
        "json_array_elements_text(json) -> setof value text"
      },
      doc = "A row for each element, as text.")
  public static Bytes elementTexts(Document document, Bytes array) {
    PackedList elements = PackedList.of(elements(document, array));
    var rows = new ListBuilder();
    for (int index = 0; index < elements.size(); index++) {
      rows.add(document.form.asText(elements.bytes(index)));
    }
    return rows.build();
  }

  @SqlFunction(
      value = {
        "jsonb_each(jsonb) -> setof key text, value jsonb",
        "json_each(json) -> setof key text, value json"
      },
      doc = "A row for each key and its value.")
  public static Bytes members(Document document, Bytes object) {
    return contents(document, object, JsonType.OBJECT, "extract keys from");
  }

  @SqlFunction(
      value = {
        "jsonb_each_text(jsonb) -> setof key text, value text",
        "json_each_text(json) -> setof key text, value text"
      },
      doc = "A row for each key and its value, as text.")
  public static Bytes memberTexts(Document document, Bytes object) {
    PackedList pairs = PackedList.of(members(document, object));
    var rows = new ListBuilder();
    for (int index = 0; index < pairs.size(); index += 2) {
      rows.add(pairs.bytes(index));
      rows.add(document.form.asText(pairs.bytes(index + 1)));
    }
    return rows.build();
  }

  @SqlFunction(
      value = {"jsonb_object_keys(jsonb) -> setof text", "json_object_keys(json) -> setof text"},
      doc = "A row for each key.")
  public static Bytes keys(Document document, Bytes object) {
    PackedList pairs = PackedList.of(members(document, object));
    var rows = new ListBuilder();
    for (int index = 0; index < pairs.size(); index += 2) {
      rows.add(pairs.bytes(index));
    }
    return rows.build();
  }

  @SqlFunction(value = "_json_field(any, text) -> text", volatility = Volatility.STABLE)
  public static @Nullable Datum field(CallSite site, Bytes object, Bytes key) {
    JsonForm form = JsonForm.of(site.argumentTypes().getFirst());
    if (form.type(object) != JsonType.OBJECT) {
      throw Errors.invalidParameter("only a JSON object can become a record");
    }
    return asSql(form, form.member(object, key), site.resultType(), site.zone());
  }

  private static @Nullable Datum asSql(
      JsonForm form, @Nullable Bytes value, SqlType type, ZoneId zone) {
    if (value == null || form.type(value) == JsonType.NULL) {
      return null;
    }
    if (type.kind().isArray() && form.type(value) == JsonType.ARRAY) {
      PackedList elements = form.children(value);
      var array = new ListBuilder();
      for (int index = 0; index < elements.size(); index++) {
        array.add(asSql(form, elements.bytes(index), type.element(), zone));
      }
      return array.build();
    }
    boolean staysJson = type.kind() == TypeKind.JSON || type.kind() == TypeKind.JSONB;
    return ValueText.parse(
        type, staysJson ? form.print(value) : requireNonNull(form.asText(value)), zone);
  }

  private static Bytes contents(Document document, Bytes value, JsonType wanted, String action) {
    JsonType type = document.form.type(value);
    if (type != wanted) {
      throw Errors.invalidParameter(
          "cannot " + action + (type.isContainer() ? " an " + type : " a scalar"));
    }
    return document.form.contents(value);
  }

  @SqlFunction(
      value = {"jsonb_strip_nulls(jsonb) -> jsonb", "json_strip_nulls(json) -> json"},
      doc = "Without the keys whose value is null, at any depth.")
  public static Bytes stripNulls(Document document, Bytes value) {
    JsonForm form = document.form;
    JsonType type = form.type(value);
    if (!type.isContainer()) {
      return value;
    }
    PackedList children = form.children(value);
    int step = type == JsonType.OBJECT ? 2 : 1;
    var kept = new ListBuilder();
    for (int index = step - 1; index < children.size(); index += step) {
      Bytes child = children.bytes(index);
      if (type == JsonType.ARRAY || form.type(child) != JsonType.NULL) {
        kept.add(children, index + 1 - step, index);
        kept.add(stripNulls(document, child));
      }
    }
    return form.container(type, kept, Spacing.TIGHT);
  }
}
