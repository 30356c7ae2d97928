package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.function.Cast;
import skein.engine.function.CastContext;
import skein.engine.function.FunctionCatalog;
import skein.engine.text.ValueText;
import skein.sql.algebra.Rex;
import skein.sql.bind.Operand.Exact;
import skein.sql.bind.Operand.Null;
import skein.sql.bind.Operand.Open;
import skein.sql.bind.Operand.Quoted;
import skein.sql.bind.Operand.Typed;
import skein.sql.varying.Varying;

/// Brings operands to the types that their uses ask for.
final class Coercions {
  private static final Pattern PLAIN_DECIMAL =
      Pattern.compile("[+-]?(\\d{1,99}(\\.\\d{0,99})?|\\.\\d{1,99})([eE][+-]?\\d{1,3})?");

  private final Placeholders placeholders;
  private final ZoneId zone;

  Coercions(Placeholders placeholders, ZoneId zone) {
    this.placeholders = placeholders;
    this.zone = zone;
  }

  /// The operand in its own type, which is text if it has none.
  RexNode settle(Operand operand) {
    SqlType type = operand.type();
    return implicitly(operand, type == null ? SqlType.TEXT : type);
  }

  /// Gives an operand without a type one of the given kind. Others are left alone.
  Operand assume(Operand operand, TypeKind kind) {
    if (operand.kind() != null) {
      return operand;
    }
    if (operand instanceof Quoted(var text, Position at) && kind == TypeKind.NUMERIC) {
      // Read here, because the scale is to be the text's own.
      if (text.test(written -> PLAIN_DECIMAL.matcher(written.strip()).matches())) {
        return Numbers.literal(text.map(written -> new BigDecimal(written.strip())), false, at);
      }
    }
    // A NULL must not widen the numerics that it meets.
    boolean isNullNumber = operand instanceof Null && kind == TypeKind.NUMERIC;
    SqlType type = isNullNumber ? SqlType.numeric(1, 0) : SqlType.of(kind);
    return new Typed(implicitly(operand, type), operand.at());
  }

  /// For a conversion that overload resolution or [#unify] has found to exist.
  RexNode implicitly(Operand operand, SqlType target) {
    return require(operand, target, CastContext.IMPLICIT);
  }

  RexNode explicitly(Operand operand, SqlType target) {
    return require(operand, target, CastContext.EXPLICIT);
  }

  private RexNode require(Operand operand, SqlType target, CastContext context) {
    RexNode converted = convert(operand, target, context);
    if (converted == null) {
      throw SqlError.of(
              SqlState.CANNOT_COERCE,
              "cannot cast type %s to %s",
              operand.typeName(),
              target.kind().sqlName())
          .at(operand.at());
    }
    return converted;
  }

  RexNode assign(Operand operand, Column column) {
    RexNode converted = convert(operand, column.type(), CastContext.ASSIGNMENT);
    if (converted == null) {
      throw SqlError.of(
              SqlState.DATATYPE_MISMATCH,
              "column \"%s\" is of type %s but expression is of type %s",
              column.name(),
              column.type().kind().sqlName(),
              operand.typeName())
          .at(operand.at())
          .hint("You will need to rewrite or cast the expression.");
    }
    return converted;
  }

  /// The argument of a construct, such as WHERE or LIMIT, that takes one type only.
  RexNode argument(Operand operand, SqlType target, String construct) {
    RexNode converted = convert(operand, target, CastContext.ASSIGNMENT);
    if (converted == null) {
      throw SqlError.of(
              SqlState.DATATYPE_MISMATCH,
              "argument of %s must be type %s, not type %s",
              construct,
              target,
              operand.typeName())
          .at(operand.at());
    }
    return converted;
  }

  /// Brings the values that a construct, such as CASE, chooses among to their common type.
  List<RexNode> unify(List<Operand> operands, String construct) {
    TypeKind kind = null;
    for (Operand operand : operands) {
      TypeKind next = operand.kind();
      if (next != null) {
        TypeKind common = kind == null ? next : TypeCategory.common(kind, next);
        if (common == null) {
          throw SqlError.of(
                  SqlState.DATATYPE_MISMATCH,
                  "%s types %s and %s cannot be matched",
                  construct,
                  requireNonNull(kind).sqlName(),
                  next.sqlName())
              .at(operand.at());
        }
        kind = common;
      }
    }
    return unify(operands, kind == null ? TypeKind.TEXT : kind);
  }

  /// Brings operands to one type of the given kind that can hold them all.
  List<RexNode> unify(List<Operand> operands, TypeKind kind) {
    var typed = new ArrayList<Operand>(operands.size());
    SqlType common = null;
    for (Operand operand : operands) {
      // A NULL suits any type, so it has no say.
      Operand known = operand instanceof Null ? operand : assume(operand, kind);
      typed.add(known);
      if (known.kind() != null) {
        SqlType type = typeAs(known, kind);
        common = common == null ? type : FunctionCatalog.widest(common, type);
      }
    }
    return unify(typed, common == null ? SqlType.of(kind) : common);
  }

  List<RexNode> unify(List<Operand> operands, SqlType target) {
    return operands.stream().map(operand -> implicitly(operand, target)).toList();
  }

  /// The type that an operand gets from a cast to `kind` that names no length, precision or scale.
  static SqlType typeAs(Operand operand, TypeKind kind) {
    return operand instanceof Exact number && kind == TypeKind.NUMERIC
        ? number.value().map(Numbers::numericType).value()
        : FunctionCatalog.convertedType(requireNonNull(operand.type()), kind);
  }

  /// Null if the context has no such cast.
  private @Nullable RexNode convert(Operand operand, SqlType target, CastContext context) {
    try {
      return switch (operand) {
        case Typed typed -> cast(typed.value(), target, context);
        case Exact number -> number(number, target, context);
        case Quoted quoted -> quoted(quoted.text(), target, context);
        case Null _ -> Rex.constant(null, target);
        case Open open -> cast(parameter(open, placeholders.infer(open, target)), target, context);
      };
    } catch (SqlError error) {
      throw error.at(operand.at());
    }
  }

  private RexNode parameter(Open open, SqlType type) {
    return argument(readIfText(placeholders.sent(open), type), type, "parameter $" + open.number());
  }

  /// Text that a client sends is read as the type that is wanted, as a quoted literal would be.
  Operand readIfText(Operand sent, SqlType wanted) {
    TypeKind kind = sent.kind();
    TypeKind target = kind != null && kind.isArray() ? wanted.kind().element() : wanted.kind();
    return kind != null && kind.element().isText() && !target.isText()
        ? new Typed(explicitly(sent, wanted), sent.at())
        : sent;
  }

  private static @Nullable RexNode cast(RexNode value, SqlType target, CastContext context) {
    SqlType source = Rex.type(value);
    if (source.equals(target)) {
      return value;
    }
    Cast cast = FunctionCatalog.cast(source, target, context);
    return cast == null ? null : Rex.cast(value, cast, target);
  }

  private @Nullable RexNode number(Exact number, SqlType target, CastContext context) {
    Varying<Datum> exact = number.value().mapOrNull(value -> Numbers.exactly(value, target));
    if (exact != null) {
      return Rex.varying(exact, target);
    }
    if (target.kind().isFloat() || target.kind() == TypeKind.NUMERIC) {
      return read(number.value().map(BigDecimal::toString), target, zone);
    }
    return cast(settle(number), target, context);
  }

  private @Nullable RexNode quoted(Varying<String> literal, SqlType target, CastContext context) {
    RexNode relative = RelativeTimes.read(literal, target);
    if (relative != null) {
      return relative;
    }
    // A written cast cuts off text that is too long, where reading it would fail.
    SqlType text = target.kind().isArray() ? SqlType.TEXT.array() : SqlType.TEXT;
    boolean mayCut =
        context == CastContext.EXPLICIT
            && target.kind().element().isText()
            && (!target.kind().isArray() || target.precision() != SqlType.UNLIMITED);
    SqlType read = mayCut ? text : target;
    return cast(read(literal, read, zone), target, context);
  }

  private static RexNode read(Varying<String> text, SqlType type, ZoneId zone) {
    return Rex.varying(text.map(written -> ValueText.parse(type, written, zone)), type);
  }
}
