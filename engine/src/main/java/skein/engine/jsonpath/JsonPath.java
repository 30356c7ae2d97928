package skein.engine.jsonpath;

import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;

/// A parsed path. Its methods take a jsonb document, a jsonb object of the values of variables, and
/// whether errors that come of the document are ignored.
public final class JsonPath {
  private final boolean isLax;
  private final PathNode root;

  public JsonPath(String text) {
    if (text.isBlank()) {
      throw SqlError.of(
          SqlState.INVALID_TEXT_REPRESENTATION,
          "invalid input syntax for type jsonpath: \"%s\"",
          text);
    }
    var tokens = new PathTokens(text);
    isLax = tokens.takeKeyword("lax") || !tokens.takeKeyword("strict");
    root = new PathParser(tokens).whole();
  }

  /// The items that the path finds; if it is silent, those before its first error.
  public ListBuilder query(Bytes document, Bytes variables, boolean isSilent) {
    var items = new ListBuilder();
    try {
      evaluation(document, variables)
          .run(
              root,
              new Evaluation.Focus(document, 0),
              item -> {
                items.add(item);
                return true;
              });
    } catch (PathFailure failure) {
      raiseUnless(isSilent, failure);
    }
    return items;
  }

  public @Nullable Boolean exists(Bytes document, Bytes variables, boolean isSilent) {
    try {
      return new PathConditions(evaluation(document, variables), isLax)
          .exists(root, new Evaluation.Focus(document, 0));
    } catch (PathFailure failure) {
      raiseUnless(isSilent, failure);
      return null;
    }
  }

  /// The result of a path that is a condition.
  public @Nullable Boolean match(Bytes document, Bytes variables, boolean isSilent) {
    ListBuilder items = query(document, variables, isSilent);
    JsonType type = items.size() == 1 ? Jsonb.type(items.bytes(0)) : null;
    if (type == JsonType.BOOLEAN) {
      return items.bytes(0).equals(Jsonb.TRUE);
    }
    if (type != JsonType.NULL) {
      raiseUnless(
          isSilent,
          new PathFailure(
              SqlState.SINGLETON_SQL_JSON_ITEM_REQUIRED, "single boolean result is expected"));
    }
    return null;
  }

  private Evaluation evaluation(Bytes document, Bytes variables) {
    if (Jsonb.type(variables) != JsonType.OBJECT) {
      throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "\"vars\" argument is not an object");
    }
    return new Evaluation(document, variables, isLax);
  }

  private static void raiseUnless(boolean isSilent, PathFailure failure) {
    if (!isSilent) {
      throw failure.toError();
    }
  }
}
