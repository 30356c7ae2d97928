package skein.sql.bind;

import java.math.BigDecimal;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.sql.algebra.Rex;
import skein.sql.varying.Varying;

/// A bound expression, before the place that uses it has had its say on the type.
sealed interface Operand {
  Position at();

  /// Null if the context decides.
  default @Nullable SqlType type() {
    return null;
  }

  default @Nullable TypeKind kind() {
    SqlType type = type();
    return type == null ? null : type.kind();
  }

  /// The type, as errors name it.
  default String typeName() {
    TypeKind kind = kind();
    return kind == null ? "unknown" : kind.sqlName();
  }

  record Typed(RexNode value, Position at) implements Operand {
    @Override
    public SqlType type() {
      return Rex.type(value);
    }
  }

  /// A number that is kept exact until it is used, so that it can become a constant of the type
  /// that is wanted, even if no numeric could hold it.
  record Exact(Varying<BigDecimal> value, TypeKind kind, Position at) implements Operand {
    @Override
    public SqlType type() {
      return kind == TypeKind.NUMERIC ? value.map(Numbers::numericType).value() : SqlType.of(kind);
    }
  }

  record Quoted(Varying<String> text, Position at) implements Operand {}

  record Null(Position at) implements Operand {}

  /// A parameter.
  ///
  /// @param type null unless an earlier use has given it one
  record Open(int number, @Nullable SqlType type, Position at) implements Operand {}
}
