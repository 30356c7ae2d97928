package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.sql.algebra.Rex;

/// Finds the type in which values are compared.
final class Comparisons {
  private final Coercions coercions;
  private final Placeholders placeholders;

  Comparisons(Coercions coercions, Placeholders placeholders) {
    this.coercions = coercions;
    this.placeholders = placeholders;
  }

  RexNode compare(Comparison comparison, Operand left, Operand right, Position at) {
    List<RexNode> sides = align(List.of(left, right), comparison, at);
    return Rex.compare(comparison, sides.getFirst(), sides.getLast());
  }

  /// Brings the two sides of a comparison, or a value and the candidates of IN, to one type.
  List<RexNode> align(List<Operand> written, Comparison comparison, Position at) {
    TypeKind writtenKind = kind(written, comparison, at);
    List<Operand> operands = written.stream().map(each -> withValue(each, writtenKind)).toList();
    TypeKind kind = operands.equals(written) ? writtenKind : kind(operands, comparison, at);
    SqlType own = typeThatHoldsAllNumbers(operands);
    return own == null
        ? coercions.unify(operands, kind)
        : operands.stream().map(each -> coercions.implicitly(each, own)).toList();
  }

  /// A parameter is compared as it was sent: 1.5 must not be rounded to equal an integer.
  private Operand withValue(Operand operand, TypeKind kind) {
    if (operand instanceof Operand.Open open) {
      TypeKind inferred = placeholders.infer(open, SqlType.of(kind)).kind();
      Operand sent = coercions.assume(placeholders.sent(open), inferred);
      if (TypeCategory.common(kind, requireNonNull(sent.kind())) != null) {
        return sent;
      }
    }
    return operand;
  }

  /// The type of the only operand that is no literal number, if all those are values of it. The
  /// column then needs no cast.
  private static @Nullable SqlType typeThatHoldsAllNumbers(List<Operand> operands) {
    List<Operand> others =
        operands.stream().filter(each -> !(each instanceof Operand.Exact)).toList();
    SqlType type = others.size() == 1 ? others.getFirst().type() : null;
    for (Operand operand : operands) {
      if (type == null
          || (operand instanceof Operand.Exact number
              && number.value().test(value -> Numbers.exactly(value, type) == null))) {
        return null;
      }
    }
    return type;
  }

  private static TypeKind kind(List<Operand> operands, Comparison comparison, Position at) {
    if (operands.size() == 2
        && TypeCategory.mixesRealWithExact(operands.getFirst().kind(), operands.getLast().kind())) {
      return TypeKind.DOUBLE;
    }
    TypeKind kind = null;
    for (Operand operand : operands) {
      TypeKind next = operand.kind();
      if (next == null) {
        continue;
      }
      TypeKind common = kind == null ? next : common(kind, next);
      if (common == null || common.element() == TypeKind.JSON) {
        throw SqlError.of(
                SqlState.UNDEFINED_FUNCTION,
                "operator does not exist: %s %s %s",
                Objects.requireNonNullElse(kind, next).sqlName(),
                symbol(comparison),
                next.sqlName())
            .at(at)
            .hint("You might need to add explicit type casts.");
      }
      kind = common;
    }
    return kind == null ? TypeKind.TEXT : kind;
  }

  private static @Nullable TypeKind common(TypeKind left, TypeKind right) {
    // Against a char, the trailing blanks of a varchar do not count, but those of a text do.
    boolean isCharAndVarchar =
        left != right
            && left.isText()
            && right.isText()
            && left != TypeKind.TEXT
            && right != TypeKind.TEXT;
    return isCharAndVarchar ? TypeKind.CHAR : TypeCategory.common(left, right);
  }

  private static String symbol(Comparison comparison) {
    return switch (comparison) {
      case EQUAL, NOT_DISTINCT -> "=";
      case NOT_EQUAL -> "<>";
      case LESS -> "<";
      case LESS_OR_EQUAL -> "<=";
      case GREATER -> ">";
      case GREATER_OR_EQUAL -> ">=";
    };
  }
}
