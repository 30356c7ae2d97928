package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.PackedList;
import skein.engine.function.ArraySearches;
import skein.engine.function.FunctionCatalog;
import skein.sql.algebra.EngineOperator;
import skein.sql.algebra.Rex;
import skein.sql.bind.Operand.Typed;
import skein.sql.syntax.Expression.ArrayOf;
import skein.sql.syntax.Expression.ForElements;
import skein.sql.varying.Varying;

/// Binds one `value operator ANY (array)`, or the same with ALL. If the elements are known, it
/// becomes IN or a test of each, by which the planner can skip partitions and use indexes.
final class ElementTests {
  /// A constant array with more elements is searched as it is.
  private static final int MAX_EXPANDED = 1000;

  private final Context context;
  private final Coercions coercions;
  private final ExpressionBinder expressions;
  private final ForElements test;
  private final Position at;

  ElementTests(Context context, ExpressionBinder expressions, ForElements test) {
    this.context = context;
    this.coercions = context.coercions;
    this.expressions = expressions;
    this.test = test;
    this.at = test.at();
  }

  RexNode bind() {
    Operand value = expressions.repeatable(test.operand());
    if (test.array() instanceof ArrayOf list && !list.operands().isEmpty()) {
      return testEach(value, expressions.bindAll(list.operands()));
    }
    RexNode array = array(value);
    Varying<Datum> constant = Rex.valueOf(array);
    int size = constant == null ? 0 : constant.map(ElementTests::expandedSize).value();
    if (constant == null || size == 0) {
      return search(value, array);
    }
    SqlType type = Rex.type(array).element();
    return testEach(
        value, IntStream.range(0, size).mapToObj(index -> element(constant, type, index)).toList());
  }

  private static int expandedSize(Datum array) {
    int size = PackedList.of((Bytes) array).size();
    return size > MAX_EXPANDED ? 0 : size;
  }

  private Operand element(Varying<Datum> array, SqlType type, int index) {
    Varying<Datum> element =
        array.mapOrNull(
            list ->
                index < expandedSize(list)
                    ? PackedList.of((Bytes) list).value(type.kind(), index)
                    : null);
    return new Typed(element == null ? Rex.constant(null, type) : Rex.varying(element, type), at);
  }

  /// An array without a type gets that of what the operator compares `value` with.
  private RexNode array(Operand value) {
    Operand array = expressions.bind(test.array());
    if (array.kind() == null) {
      var wanted = Rex.type(((RexCall) testOne(value, new Operand.Null(at))).operands.getLast());
      SqlType type = SqlType.of(wanted.kind().array());
      if (array instanceof Operand.Open open) {
        var _ = context.placeholders.infer(open, type);
        array = context.placeholders.sent(open);
      }
      array = coercions.assume(coercions.readIfText(array, type), type.kind());
    }
    if (!requireNonNull(array.kind()).isArray()) {
      throw SqlError.of(
              SqlState.WRONG_OBJECT_TYPE, "op ANY/ALL (array) requires array on right side")
          .at(at);
    }
    return coercions.settle(array);
  }

  /// Whether it is `= ANY`, or `<> ALL`, which is the opposite.
  private boolean testsMembership() {
    return test.comparison() == (test.isAll() ? Comparison.NOT_EQUAL : Comparison.EQUAL);
  }

  private RexNode testEach(Operand value, List<Operand> elements) {
    if (testsMembership()) {
      List<Operand> operands = Stream.concat(Stream.of(value), elements.stream()).toList();
      List<RexNode> aligned = context.comparisons.align(operands, Comparison.EQUAL, at);
      RexNode in = Rex.inList(aligned.getFirst(), aligned.subList(1, aligned.size()));
      return test.isAll() ? Rex.not(in) : in;
    }
    List<RexNode> tests = elements.stream().map(element -> testOne(value, element)).toList();
    return test.isAll() ? Rex.and(tests) : Rex.or(tests);
  }

  private RexNode testOne(Operand value, Operand element) {
    Comparison comparison = test.comparison();
    RexNode result =
        comparison == null
            ? expressions.calls().operation(test.operator(), List.of(value, element), at)
            : context.comparisons.compare(comparison, value, element, at);
    if (Rex.type(result).kind() != TypeKind.BOOLEAN) {
      throw SqlError.of(
              SqlState.WRONG_OBJECT_TYPE, "op ANY/ALL (array) requires operator to yield boolean")
          .at(at);
    }
    return result;
  }

  private RexNode search(Operand value, RexNode array) {
    var sample =
        (RexCall) testOne(value, new Typed(Rex.constant(null, Rex.type(array).element()), at));
    RexNode sought = sample.operands.getFirst();
    RexNode elements = Rex.cast(array, Rex.type(sample.operands.getLast()).array());
    if (testsMembership()) {
      RexNode in =
          expressions
              .calls()
              .declared(
                  ArraySearches.EQUALS_ANY,
                  List.of(new Typed(sought, at), new Typed(elements, at)),
                  at);
      return test.isAll() ? Rex.not(in) : in;
    }
    String operator =
        sample.op instanceof EngineOperator declared
            ? declared.overload().id()
            : requireNonNull(test.comparison()).name();
    return Rex.call(
        FunctionCatalog.overload(test.isAll() ? ArraySearches.ALL : ArraySearches.ANY),
        List.of(Rex.constant(Datum.of(operator), SqlType.TEXT), sought, elements),
        SqlType.BOOLEAN);
  }
}
