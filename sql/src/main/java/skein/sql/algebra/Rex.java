package skein.sql.algebra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import skein.core.plan.Expr;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.function.Cast;
import skein.engine.function.CastContext;
import skein.engine.function.FunctionCatalog;
import skein.engine.function.Overload;
import skein.sql.varying.Varying;

/// Makes Calcite's scalar expressions. Nothing is converted, folded or simplified here: the caller
/// casts the values that meet to one type.
public final class Rex {
  public static final RexBuilder BUILDER = new RexBuilder(Types.FACTORY);
  public static final RexNode TRUE = BUILDER.makeLiteral(true);
  public static final RexNode FALSE = BUILDER.makeLiteral(false);

  /// Whether the first operand equals one of the others.
  public static final SqlOperator IN_LIST = new InList();

  /// Its operand, with a type that admits NULL.
  public static final SqlOperator NULLABLE =
      new SqlFunction(
          "NULLABLE",
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.ARG0_FORCE_NULLABLE,
          null,
          null,
          SqlFunctionCategory.SYSTEM);

  private static final RelDataType UNKNOWABLE = Types.of(SqlType.BOOLEAN);
  private static final RelDataType TWO_VALUED = Types.FACTORY.createSqlType(SqlTypeName.BOOLEAN);

  private Rex() {}

  public static SqlType type(RexNode expression) {
    return Types.sqlType(expression.getType());
  }

  /// A column of a relation that [Algebra] made.
  public static RexNode input(int index, SqlType type) {
    return new RexInputRef(index, Types.of(type));
  }

  public static RexNode input(RelNode relation, int index) {
    return RexInputRef.of(index, relation.getRowType());
  }

  /// References to all columns of a relation, in a list that the caller may change.
  public static List<RexNode> inputs(RelNode relation) {
    var inputs = new ArrayList<RexNode>();
    for (int index = 0; index < relation.getRowType().getFieldCount(); index++) {
      inputs.add(input(relation, index));
    }
    return inputs;
  }

  /// A column of the current row of an enclosing query.
  ///
  /// @param row the types of that row's columns
  public static RexNode outer(CorrelationId variable, List<SqlType> row, int index) {
    return BUILDER.makeFieldAccess(BUILDER.makeCorrel(Types.row(row), variable), index);
  }

  public static RexNode constant(@Nullable Datum value, SqlType type) {
    return value == null
        ? BUILDER.makeNullLiteral(Types.of(type))
        : varying(Varying.fixed(value), type);
  }

  /// A constant that may be another in the next execution.
  public static RexNode varying(Varying<Datum> value, SqlType type) {
    if (type.kind() == TypeKind.BOOLEAN) {
      return value.value().asBoolean() ? TRUE : FALSE;
    }
    Varying<Datum> named = value.isFixed() ? value : value.trace().representative(value, type);
    return BUILDER.makeCall(Types.of(type), new ConstantOperator(named, type), List.of());
  }

  /// The value of an expression that is a plain constant, or null if it is anything else.
  public static Expr.@Nullable Constant asConstant(RexNode expression) {
    Varying<Datum> value = valueOf(expression);
    return value != null || expression instanceof RexLiteral
        ? new Expr.Constant(value == null ? null : value.value(), type(expression))
        : null;
  }

  /// The value of a plain constant other than NULL, without tying the plan to it; otherwise null.
  public static @Nullable Varying<Datum> valueOf(RexNode expression) {
    if (expression instanceof RexCall call && call.op instanceof ConstantOperator operator) {
      return operator.value();
    }
    if (!(expression instanceof RexLiteral literal)) {
      return null;
    }
    return switch (literal.getValue()) {
      case null -> null;
      case Boolean truth -> Varying.fixed(Datum.of(truth));
      default -> Varying.fixed(Datum.of(RexLiteral.longValue(literal)));
    };
  }

  public static RexNode call(Overload function, List<RexNode> arguments, SqlType result) {
    return BUILDER.makeCall(Types.of(result), new EngineOperator(function, result), arguments);
  }

  /// A call of the function with this id, whose result type is the declared one.
  public static RexNode call(String id, RexNode... arguments) {
    Overload function = FunctionCatalog.overload(id);
    return call(function, List.of(arguments), SqlType.of(function.result()));
  }

  /// A cast. One that changes no bits costs nothing when the query runs.
  public static RexNode cast(RexNode value, Cast cast, SqlType target) {
    return type(value).equals(target) ? value : call(cast.function(), List.of(value), target);
  }

  /// The explicit cast, which must exist.
  public static RexNode cast(RexNode value, SqlType target) {
    if (type(value).equals(target)) {
      return value;
    }
    Cast cast = FunctionCatalog.cast(type(value), target, CastContext.EXPLICIT);
    return cast(value, requireNonNull(cast), target);
  }

  public static RexNode compare(Comparison comparison, RexNode left, RexNode right) {
    RelDataType type = comparison == Comparison.NOT_DISTINCT ? TWO_VALUED : UNKNOWABLE;
    return BUILDER.makeCall(type, operator(comparison), List.of(left, right));
  }

  public static RexNode and(List<RexNode> conditions) {
    return connect(SqlStdOperatorTable.AND, conditions, TRUE);
  }

  public static RexNode or(List<RexNode> conditions) {
    return connect(SqlStdOperatorTable.OR, conditions, FALSE);
  }

  public static RexNode not(RexNode condition) {
    return BUILDER.makeCall(condition.getType(), SqlStdOperatorTable.NOT, List.of(condition));
  }

  public static RexNode isNull(RexNode value) {
    return BUILDER.makeCall(TWO_VALUED, SqlStdOperatorTable.IS_NULL, List.of(value));
  }

  public static RexNode isNotNull(RexNode value) {
    return BUILDER.makeCall(TWO_VALUED, SqlStdOperatorTable.IS_NOT_NULL, List.of(value));
  }

  public static RexNode isTrue(RexNode condition) {
    return BUILDER.makeCall(TWO_VALUED, SqlStdOperatorTable.IS_TRUE, List.of(condition));
  }

  public static RexNode isFalse(RexNode condition) {
    return BUILDER.makeCall(TWO_VALUED, SqlStdOperatorTable.IS_FALSE, List.of(condition));
  }

  /// `value IN (candidates)`. The candidates may be any expressions.
  public static RexNode inList(RexNode value, List<RexNode> candidates) {
    var operands = ImmutableList.<RexNode>builder().add(value).addAll(candidates).build();
    return BUILDER.makeCall(UNKNOWABLE, IN_LIST, operands);
  }

  /// Conditions alternate with their results, and the last operand is the ELSE.
  public static RexNode caseWhen(List<RexNode> operands) {
    return BUILDER.makeCall(Types.of(type(operands.getLast())), SqlStdOperatorTable.CASE, operands);
  }

  /// `value`, or NULL unless `condition` is true.
  public static RexNode onlyIf(RexNode condition, RexNode value) {
    return caseWhen(List.of(condition, value, constant(null, type(value))));
  }

  public static RexNode bigint(long value) {
    return constant(Datum.of(value), SqlType.BIGINT);
  }

  static RexNode plus(RexNode bigint, long amount) {
    return call("+(bigint,bigint)", bigint, bigint(amount));
  }

  public static RexNode coalesce(List<RexNode> values) {
    return values.size() == 1
        ? values.getFirst()
        : BUILDER.makeCall(Types.of(type(values.getFirst())), SqlStdOperatorTable.COALESCE, values);
  }

  public static RexNode exists(RelNode subquery) {
    return RexSubQuery.exists(subquery);
  }

  /// The only value of a subquery of one column.
  public static RexNode scalar(RelNode subquery) {
    return RexSubQuery.scalar(subquery);
  }

  /// `(values) IN (subquery)`, whose columns have the types of the values.
  public static RexNode in(List<RexNode> values, RelNode subquery) {
    return RexSubQuery.in(subquery, ImmutableList.copyOf(values));
  }

  /// `value op ANY (subquery)`.
  public static RexNode any(Comparison comparison, RexNode value, RelNode subquery) {
    return comparison == Comparison.EQUAL
        ? in(List.of(value), subquery)
        : RexSubQuery.some(
            subquery,
            ImmutableList.of(value),
            SqlStdOperatorTable.some(operator(comparison).getKind()));
  }

  /// `value op ALL (subquery)`.
  public static RexNode all(Comparison comparison, RexNode value, RelNode subquery) {
    return not(any(comparison(operator(comparison).getKind().negateNullSafe()), value, subquery));
  }

  /// The comparison that Calcite calls `kind`.
  public static Comparison comparison(SqlKind kind) {
    for (Comparison comparison : Comparison.values()) {
      if (operator(comparison).getKind() == kind) {
        return comparison;
      }
    }
    throw new IllegalArgumentException(kind + " is not a comparison");
  }

  static RexNode nullable(RexNode value) {
    return value.getType().isNullable()
        ? value
        : BUILDER.makeCall(Types.of(type(value)), NULLABLE, List.of(value));
  }

  private static SqlOperator operator(Comparison comparison) {
    return switch (comparison) {
      case EQUAL -> SqlStdOperatorTable.EQUALS;
      case NOT_EQUAL -> SqlStdOperatorTable.NOT_EQUALS;
      case LESS -> SqlStdOperatorTable.LESS_THAN;
      case LESS_OR_EQUAL -> SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
      case GREATER -> SqlStdOperatorTable.GREATER_THAN;
      case GREATER_OR_EQUAL -> SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
      case NOT_DISTINCT -> SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
    };
  }

  /// Calcite requires that no AND is the operand of an AND, and likewise for OR.
  private static RexNode connect(SqlOperator connective, List<RexNode> conditions, RexNode none) {
    return switch (conditions.size()) {
      case 0 -> none;
      case 1 -> conditions.getFirst();
      default -> BUILDER.makeCall(UNKNOWABLE, connective, RexUtil.flatten(conditions, connective));
    };
  }

  private static final class InList extends SqlFunction {
    InList() {
      super(
          "IN_LIST",
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.BOOLEAN_FORCE_NULLABLE,
          null,
          null,
          SqlFunctionCategory.SYSTEM);
    }
  }
}
