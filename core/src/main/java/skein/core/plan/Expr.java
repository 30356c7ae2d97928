package skein.core.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// A typed scalar expression over the columns of a node's input. Nothing is converted implicitly: a
/// cast is a [Call], and values that meet (in a comparison, a list or the arms of a CASE) are held
/// alike, numerics with the same scale.
public sealed interface Expr {
  SqlType type();

  /// The direct subexpressions.
  List<Expr> operands();

  /// An expression whose value is true, false or NULL.
  sealed interface Condition extends Expr {
    @Override
    default SqlType type() {
      return SqlType.BOOLEAN;
    }
  }

  /// An input column. Its type may be any that holds the column's values alike, such as bigint for
  /// an integer, which is how such casts cost nothing.
  record Input(int index, SqlType type) implements Expr {
    @Override
    public List<Expr> operands() {
      return List.of();
    }
  }

  record Constant(@Nullable Datum value, SqlType type) implements Expr {
    @Override
    public List<Expr> operands() {
      return List.of();
    }
  }

  /// A call of the function, operator or cast that has the id `function` in the engine.
  record Call(String function, List<Expr> operands, SqlType type) implements Expr {}

  enum Comparison {
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    NOT_DISTINCT;

    /// Whether it is true of two values for which `compareTo` gives `order`.
    public boolean holdsFor(int order) {
      return switch (this) {
        case EQUAL, NOT_DISTINCT -> order == 0;
        case NOT_EQUAL -> order != 0;
        case LESS -> order < 0;
        case LESS_OR_EQUAL -> order <= 0;
        case GREATER -> order > 0;
        case GREATER_OR_EQUAL -> order >= 0;
      };
    }
  }

  record Compare(Comparison comparison, Expr left, Expr right) implements Condition {
    @Override
    public List<Expr> operands() {
      return List.of(left, right);
    }
  }

  record And(List<Expr> operands) implements Condition {}

  record Or(List<Expr> operands) implements Condition {}

  record Not(Expr operand) implements Condition {
    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }
  }

  record IsNull(Expr operand) implements Condition {
    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }
  }

  /// Membership in a list of constants, none of which is NULL.
  record In(Expr operand, List<Datum> values) implements Condition {
    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }
  }

  /// Conditions alternate with their results, and the last operand is the ELSE. A result is
  /// computed only for the rows that choose it.
  record Case(List<Expr> operands, SqlType type) implements Expr {}

  record Coalesce(List<Expr> operands, SqlType type) implements Expr {}
}
