package skein.engine.jsonpath;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.value.Bytes;
import skein.engine.text.RegularExpression;

/// The syntax of a path. A node stands for a sequence of jsonb items.
sealed interface PathNode {
  /// `$`.
  record Root() implements PathNode {}

  /// `@`.
  record Current() implements PathNode {}

  /// `last`.
  record Last() implements PathNode {}

  record Variable(Bytes name) implements PathNode {}

  record Literal(Bytes value) implements PathNode {}

  /// Applies a step to each item of `input`.
  record Access(PathNode input, Step step) implements PathNode {}

  record Signed(boolean isNegative, PathNode operand) implements PathNode {}

  record Arithmetic(char operator, PathNode left, PathNode right) implements PathNode {}

  /// A node that is true, false or unknown.
  sealed interface Condition extends PathNode {}

  record Compare(Expr.Comparison comparison, PathNode left, PathNode right) implements Condition {}

  /// `&&` or `||`.
  record Connect(boolean isOr, Condition left, Condition right) implements Condition {}

  record Not(Condition operand) implements Condition {}

  record IsUnknown(Condition operand) implements Condition {}

  record Exists(PathNode path) implements Condition {}

  record StartsWith(PathNode text, PathNode prefix) implements Condition {}

  record LikeRegex(PathNode text, RegularExpression pattern) implements Condition {}

  sealed interface Step {}

  record Member(Bytes key) implements Step {}

  /// `.*`.
  record AnyMember() implements Step {}

  /// `[*]`.
  record AnyElement() implements Step {}

  /// `.**`. If both levels are [#LAST], it means the scalars at any level.
  record Descendants(int firstLevel, int lastLevel) implements Step {
    static final int LAST = Integer.MAX_VALUE;
  }

  record Subscripts(List<Span> spans) implements Step {}

  /// @param to null for one element
  record Span(PathNode from, @Nullable PathNode to) {}

  record Filter(Condition condition) implements Step {}

  enum ItemMethod implements Step {
    TYPE,
    SIZE,
    DOUBLE,
    CEILING,
    FLOOR,
    ABS,
    KEYVALUE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
