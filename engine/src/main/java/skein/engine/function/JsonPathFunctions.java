package skein.engine.function;

import org.jspecify.annotations.Nullable;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;
import skein.engine.jsonpath.JsonPath;

/// Searching jsonb with SQL/JSON paths. After the document and the path, each function takes an
/// object of variables and whether to be silent; both may be left out.
public final class JsonPathFunctions {
  private static final Bytes NO_VARIABLES = Jsonb.container(JsonType.OBJECT, new ListBuilder());

  private JsonPathFunctions() {}

  /// The parsed form of a call's second argument.
  public static final class Parsed implements CallState {
    private final Prepared<JsonPath> path;

    public Parsed(CallSite site) {
      path = new Prepared<>(site, 1, text -> new JsonPath(text.toString()));
    }
  }

  private static Bytes variables(Datum[] options) {
    return options.length > 0 ? (Bytes) options[0] : NO_VARIABLES;
  }

  private static boolean isSilent(Datum[] options) {
    return options.length > 1 && options[1].asBoolean();
  }

  private static ListBuilder items(Parsed parsed, Bytes document, Bytes path, Datum[] options) {
    return parsed.path.from(path).query(document, variables(options), isSilent(options));
  }

  @SqlFunction(
      value = {
        "jsonb_path_query(jsonb, text) -> setof jsonb",
        "jsonb_path_query(jsonb, text, jsonb) -> setof jsonb",
        "jsonb_path_query(jsonb, text, jsonb, boolean) -> setof jsonb"
      },
      doc =
          "`jsonb_path_query(target, path, vars, silent)`: a row for each item that the path finds.")
  @Parameters("target, path, vars = {}, silent")
  public static Bytes query(Parsed parsed, Bytes document, Bytes path, Datum[] options) {
    return items(parsed, document, path, options).build();
  }

  @SqlFunction(
      value = {
        "jsonb_path_query_array(jsonb, text) -> jsonb",
        "jsonb_path_query_array(jsonb, text, jsonb) -> jsonb",
        "jsonb_path_query_array(jsonb, text, jsonb, boolean) -> jsonb"
      },
      doc = "The items, as an array.")
  @Parameters("target, path, vars = {}, silent")
  public static Bytes queryArray(Parsed parsed, Bytes document, Bytes path, Datum[] options) {
    return Jsonb.container(JsonType.ARRAY, items(parsed, document, path, options));
  }

  @SqlFunction(
      value = {
        "jsonb_path_query_first(jsonb, text) -> jsonb",
        "jsonb_path_query_first(jsonb, text, jsonb) -> jsonb",
        "jsonb_path_query_first(jsonb, text, jsonb, boolean) -> jsonb"
      },
      doc = "The first item, or NULL.")
  @Parameters("target, path, vars = {}, silent")
  public static @Nullable Bytes queryFirst(
      Parsed parsed, Bytes document, Bytes path, Datum[] options) {
    ListBuilder items = items(parsed, document, path, options);
    return items.size() == 0 ? null : items.bytes(0);
  }

  @SqlFunction(
      value = {
        "jsonb_path_exists(jsonb, text) -> boolean",
        "jsonb_path_exists(jsonb, text, jsonb) -> boolean",
        "jsonb_path_exists(jsonb, text, jsonb, boolean) -> boolean"
      },
      doc = "Whether there is an item.")
  @Parameters("target, path, vars = {}, silent")
  public static @Nullable Boolean exists(
      Parsed parsed, Bytes document, Bytes path, Datum[] options) {
    return parsed.path.from(path).exists(document, variables(options), isSilent(options));
  }

  @SqlFunction(
      value = {
        "jsonb_path_match(jsonb, text) -> boolean",
        "jsonb_path_match(jsonb, text, jsonb) -> boolean",
        "jsonb_path_match(jsonb, text, jsonb, boolean) -> boolean"
      },
      doc = "The result of a path that is a condition.")
  @Parameters("target, path, vars = {}, silent")
  public static @Nullable Boolean match(
      Parsed parsed, Bytes document, Bytes path, Datum[] options) {
    return parsed.path.from(path).match(document, variables(options), isSilent(options));
  }

  @SqlFunction(value = "jsonb @? text -> boolean", doc = "A silent `jsonb_path_exists`.")
  public static @Nullable Boolean existsSilently(Parsed parsed, Bytes document, Bytes path) {
    return parsed.path.from(path).exists(document, NO_VARIABLES, true);
  }

  @SqlFunction(value = "jsonb @@ text -> boolean", doc = "A silent `jsonb_path_match`.")
  public static @Nullable Boolean matchSilently(Parsed parsed, Bytes document, Bytes path) {
    return parsed.path.from(path).match(document, NO_VARIABLES, true);
  }
}
