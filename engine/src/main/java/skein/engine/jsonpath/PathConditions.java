package skein.engine.jsonpath;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr.Comparison;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ValueOrder;
import skein.engine.jsonpath.Evaluation.Focus;

/// Tests the conditions of a path. Null is unknown.
record PathConditions(Evaluation evaluation, boolean isLax) {
  private interface PairTest {
    @Nullable Boolean apply(Bytes left, Bytes right);
  }

  @Nullable Boolean test(PathNode.Condition condition, Focus focus) {
    try {
      return switch (condition) {
        case PathNode.Connect(boolean isOr, var left, var right) -> {
          Boolean first = test(left, focus);
          if (Objects.equals(first, isOr)) {
            yield first;
          }
          Boolean second = test(right, focus);
          yield Objects.equals(second, !isOr) ? first : second;
        }
        case PathNode.Not(var operand) -> {
          Boolean truth = test(operand, focus);
          yield truth == null ? null : Boolean.valueOf(!truth);
        }
        case PathNode.IsUnknown(var operand) -> test(operand, focus) == null;
        case PathNode.Exists(var path) -> exists(path, focus);
        case PathNode.Compare(var comparison, var left, var right) ->
            somePair(
                evaluation.items(left, focus),
                evaluation.items(right, focus),
                (one, other) -> compare(comparison, one, other));
        case PathNode.StartsWith(var text, var prefix) -> {
          var prefixes = new ArrayList<Bytes>(1);
          evaluation.run(prefix, focus, prefixes::add);
          yield somePair(evaluation.items(text, focus), prefixes, PathConditions::startsWith);
        }
        case PathNode.LikeRegex(var text, var pattern) ->
            somePair(
                evaluation.items(text, focus),
                List.of(Jsonb.NULL),
                (item, _) ->
                    isString(item)
                        ? Boolean.valueOf(pattern.search(Jsonb.text(item).toString()).find(0))
                        : null);
      };
    } catch (PathFailure _) {
      return null;
    }
  }

  /// Strict mode goes on after the first item, to see whether the path fails.
  boolean exists(PathNode path, Focus focus) {
    var found = new boolean[1];
    evaluation.run(
        path,
        focus,
        _ -> {
          found[0] = true;
          return !isLax;
        });
    return found[0];
  }

  /// In lax mode a true pair outweighs an unknown one, and in strict mode it is the other way
  /// round.
  private @Nullable Boolean somePair(List<Bytes> lefts, List<Bytes> rights, PairTest test) {
    Boolean result = false;
    for (Bytes left : lefts) {
      for (Bytes right : rights) {
        Boolean truth = test.apply(left, right);
        if (truth == null ? !isLax : (truth && isLax)) {
          return truth;
        }
        result = Objects.equals(truth, false) ? result : truth;
      }
    }
    return result;
  }

  private static @Nullable Boolean compare(Comparison comparison, Bytes left, Bytes right) {
    JsonType type = Jsonb.type(left);
    if (type != Jsonb.type(right)) {
      boolean hasNull = type == JsonType.NULL || Jsonb.type(right) == JsonType.NULL;
      return hasNull ? Boolean.valueOf(comparison == Comparison.NOT_EQUAL) : null;
    }
    if (type.isContainer()) {
      return null;
    }
    int order =
        type == JsonType.NUMBER
            ? ValueOrder.compare(TypeKind.JSONB, left, right)
            : left.compareTo(right);
    return comparison.holdsFor(order);
  }

  private static @Nullable Boolean startsWith(Bytes text, Bytes prefix) {
    if (!isString(text) || !isString(prefix)) {
      return null;
    }
    return text.length() >= prefix.length() && text.slice(0, prefix.length()).equals(prefix);
  }

  private static boolean isString(Bytes item) {
    return Jsonb.type(item) == JsonType.STRING;
  }
}
