package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.engine.function.ArrayFunctions;
import skein.engine.function.JsonbFunctions;
import skein.sql.algebra.AggregateFunction;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.algebra.SortedInput;
import skein.sql.bind.Operand.Typed;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.ArrayOf;
import skein.sql.syntax.Expression.Index;
import skein.sql.syntax.Expression.Subscript;
import skein.sql.syntax.Modification;
import skein.sql.varying.Varying;

/// Binds `ARRAY[…]`, `ARRAY(query)`, and subscripts of arrays and jsonb.
final class ArrayBinder {
  /// The most elements that one call of the constructor is given.
  private static final int ELEMENTS_PER_CALL = 100;

  private final Coercions coercions;
  private final ExpressionBinder expressions;

  ArrayBinder(Context context, ExpressionBinder expressions) {
    this.coercions = context.coercions;
    this.expressions = expressions;
  }

  /// @param cast the type that the array is cast to at once, if any
  RexNode construct(ArrayOf array, @Nullable SqlType cast) {
    List<Operand> elements = expressions.bindAll(array.operands());
    if (elements.stream().map(Operand::kind).anyMatch(kind -> kind != null && kind.isArray())) {
      throw PackedList.severalDimensions().at(array.at());
    }
    if (cast != null) {
      List<RexNode> converted =
          elements.stream().map(each -> coercions.explicitly(each, cast.element())).toList();
      return of(converted, cast, array.at());
    }
    if (elements.isEmpty()) {
      throw SqlError.of(SqlState.INDETERMINATE_DATATYPE, "cannot determine type of empty array")
          .at(array.at())
          .hint("Explicitly cast to the desired type, for example ARRAY[]::integer[].");
    }
    List<RexNode> values = coercions.unify(elements, "ARRAY");
    SqlType type = Rex.type(values.getFirst());
    if (hasMixedScales(elements, type)) {
      return of(coercions.unify(elements, SqlType.NUMERIC), SqlType.NUMERIC.array(), array.at());
    }
    return of(values, type.array(), array.at());
  }

  /// Elements share a scale. A free numeric at least shows none of the zeros that this adds.
  private static boolean hasMixedScales(List<Operand> elements, SqlType common) {
    return common.kind() == TypeKind.NUMERIC
        && common.scale() <= SqlType.FREE_SCALE
        && common.precision() - common.scale() <= SqlType.MAX_NUMERIC_DIGITS - SqlType.FREE_SCALE
        && elements.stream()
            .map(Operand::type)
            .anyMatch(type -> type != null && type.scale() != common.scale());
  }

  private RexNode of(List<RexNode> elements, SqlType type, Position at) {
    if (elements.stream()
        .allMatch(each -> each instanceof RexLiteral || Rex.valueOf(each) != null)) {
      var values = new ArrayList<@Nullable Varying<Datum>>();
      elements.forEach(each -> values.add(Rex.valueOf(each)));
      return Rex.varying(
          Varying.<Datum>from(values, execution -> ListBuilder.of(execution.getAll(values))), type);
    }
    if (elements.size() <= ELEMENTS_PER_CALL) {
      return call(ArrayFunctions.CONSTRUCTOR, elements, at);
    }
    int half = elements.size() / 2;
    return call(
        "array_cat",
        List.of(
            of(elements.subList(0, half), type, at),
            of(elements.subList(half, elements.size()), type, at)),
        at);
  }

  /// `ARRAY(query)` is an `array_agg` in the query's order, but is empty for no rows.
  static RexNode ofRows(RelNode query) {
    SortedInput sorted = SortedInput.of(query);
    Aggregation elements =
        sorted.ordering(
            new Aggregation(AggregateFunction.ARRAY_AGG, Rex.input(query, 0), false, null));
    RexNode array =
        Rex.scalar(Algebra.aggregate(sorted.rows(), List.of(), List.of(elements), Set.of()));
    return Rex.coalesce(List.of(array, Rex.constant(PackedList.EMPTY, elements.type())));
  }

  RexNode subscript(Subscript subscript) {
    Position at = subscript.at();
    RexNode container = coercions.settle(expressions.bind(subscript.operand()));
    if (Rex.type(container).kind() == TypeKind.JSONB) {
      RexNode path = path(subscript.indexes(), expressions::bind, at);
      return expressions
          .calls()
          .operation("#>", List.of(new Typed(container, at), new Typed(path, at)), at);
    }
    Index index = onlyIndex(Rex.type(container), subscript.indexes(), at);
    RexNode low = bound(index.low(), 1, expressions::bind);
    return index.isSlice()
        ? call(
            ArrayFunctions.SLICE,
            List.of(container, low, bound(index.high(), Integer.MAX_VALUE, expressions::bind)),
            at)
        : call(ArrayFunctions.ELEMENT, List.of(container, low), at);
  }

  /// What a column that holds `old` holds after an assignment to some of it.
  RexNode assign(RexNode old, Column column, Modification.SetElement assignment) {
    Position at = assignment.column().at();
    if (assignment.value() instanceof Expression.DefaultValue) {
      throw SqlError.unsupported("setting an array element to DEFAULT").at(at);
    }
    Operand value = expressions.whole(assignment.value());
    if (column.type().kind() == TypeKind.JSONB) {
      List<Index> indexes = assignment.indexes();
      RexNode path = path(indexes, expressions::whole, at);
      TypeKind first = expressions.whole(requireNonNull(indexes.getFirst().low())).kind();
      JsonType empty = first != null && first.isInteger() ? JsonType.ARRAY : JsonType.OBJECT;
      RexNode target =
          Rex.coalesce(
              List.of(old, Rex.constant(Jsonb.container(empty, new ListBuilder()), SqlType.JSONB)));
      return call(
          JsonbFunctions.ASSIGN, List.of(target, path, coercions.assign(value, column)), at);
    }
    Index index = onlyIndex(column.type(), assignment.indexes(), at);
    RexNode low = bound(index.low(), 1, expressions::whole);
    if (!index.isSlice()) {
      RexNode element =
          coercions.argument(value, column.type().element(), "an assignment to an element");
      return call(ArrayFunctions.ASSIGN_ELEMENT, List.of(old, low, element), at);
    }
    RexNode high =
        index.high() == null
            ? Rex.coalesce(
                List.of(
                    call("cardinality", List.of(old), at),
                    Rex.constant(Datum.of(0), SqlType.INTEGER)))
            : bound(index.high(), 0, expressions::whole);
    return call(
        ArrayFunctions.ASSIGN_SLICE, List.of(old, low, high, coercions.assign(value, column)), at);
  }

  private static Index onlyIndex(SqlType type, List<Index> indexes, Position at) {
    if (!type.kind().isArray()) {
      throw SqlError.of(
              SqlState.DATATYPE_MISMATCH,
              "cannot subscript type %s because it does not support subscripting",
              type.kind().sqlName())
          .at(at);
    }
    if (indexes.size() > 1) {
      throw PackedList.severalDimensions().at(at);
    }
    return indexes.getFirst();
  }

  private RexNode bound(
      @Nullable Expression written, int otherwise, Function<Expression, Operand> binder) {
    return written == null
        ? Rex.constant(Datum.of(otherwise), SqlType.INTEGER)
        : coercions.argument(binder.apply(written), SqlType.INTEGER, "an array subscript");
  }

  /// Subscripts of jsonb, as an array of text.
  private RexNode path(List<Index> indexes, Function<Expression, Operand> binder, Position at) {
    var steps = new ArrayList<RexNode>();
    for (Index index : indexes) {
      if (index.isSlice()) {
        throw SqlError.of(SqlState.DATATYPE_MISMATCH, "jsonb subscript does not support slices")
            .at(at);
      }
      Operand step = binder.apply(requireNonNull(index.low()));
      TypeKind kind = step.kind();
      if (kind != null && !kind.isText() && !kind.isInteger()) {
        throw SqlError.of(
                SqlState.DATATYPE_MISMATCH, "subscript type %s is not supported", kind.sqlName())
            .at(step.at())
            .hint("jsonb subscript must be coercible to either integer or text.");
      }
      steps.add(coercions.explicitly(step, SqlType.TEXT));
    }
    return of(steps, SqlType.TEXT.array(), at);
  }

  private RexNode call(String function, List<RexNode> arguments, Position at) {
    return expressions
        .calls()
        .declared(
            function, arguments.stream().<Operand>map(each -> new Typed(each, at)).toList(), at);
  }
}
