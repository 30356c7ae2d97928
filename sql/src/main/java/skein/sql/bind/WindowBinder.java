package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall;
import skein.core.plan.WindowCall.Exclusion;
import skein.core.plan.WindowCall.Kind;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.sql.algebra.Aggregation;
import skein.sql.algebra.Rex;
import skein.sql.algebra.Windows;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Window;

/// Binds the calls with OVER of one SELECT.
final class WindowBinder {
  private static final Map<String, Kind> FUNCTIONS =
      Stream.of(Kind.values())
          .filter(kind -> kind != Kind.AGGREGATE)
          .collect(Collectors.toMap(kind -> kind.name().toLowerCase(Locale.ROOT), kind -> kind));

  private final Context context;
  private final Coercions coercions;
  private final ExpressionBinder binder;
  private final NamedWindows named;
  private final List<SortKey> inputOrder;
  private final Windows windows;
  private final FrameBinder frames;

  /// @param binder over the rows after GROUP BY and HAVING
  /// @param inputOrder that of those rows, for the calls that take it
  WindowBinder(
      Context context,
      Surroundings surroundings,
      ExpressionBinder binder,
      NamedWindows named,
      List<SortKey> inputOrder) {
    this.inputOrder = inputOrder;
    this.context = context;
    this.coercions = context.coercions;
    this.binder = binder;
    this.named = named;
    this.windows = new Windows(binder.stage().width());
    this.frames = new FrameBinder(context, surroundings, binder, windows);
  }

  static boolean isWindowFunction(String name) {
    return FUNCTIONS.containsKey(name);
  }

  /// Adds the outermost calls with OVER within `expression` to `found`.
  static void find(Expression expression, List<FunctionCall> found) {
    if (expression instanceof FunctionCall call && call.over() != null) {
      found.add(call);
    } else {
      expression.operands().forEach(operand -> find(operand, found));
    }
  }

  /// Whether the call has no ORDER BY, but a value that depends on the order of its rows.
  static boolean takesInputOrder(FunctionCall call, NamedWindows named) {
    Window window = named.resolve(requireNonNull(call.over()));
    Window.Frame frame = window.frame();
    // These exclude peers, and an order would change which rows those are.
    if (!window.order().isEmpty()
        || (frame != null
            && (frame.exclusion() == Exclusion.GROUP || frame.exclusion() == Exclusion.TIES))) {
      return false;
    }
    String name = CallBinder.name(call);
    Kind kind = FUNCTIONS.get(name);
    return kind != null
        ? WindowCall.ranking(kind).tellsPeersApart()
        : Aggregates.listsRows(name) || (frame != null && frame.unit() == Window.Unit.ROWS);
  }

  /// The result of a call that its query has computed already.
  static RexNode result(FunctionCall call, Scope scope) {
    RexNode result = scope.computed(call);
    if (result == null) {
      throw SqlError.of(
              SqlState.WINDOWING_ERROR, "window functions are not allowed in %s", scope.clause())
          .at(call.at());
    }
    return result;
  }

  /// The binder's input, followed by a column for each call.
  RelNode bind(List<FunctionCall> calls) {
    context.noteUnrepeatable();
    List<RexNode> values = calls.stream().map(this::bind).toList();
    return windows.over(binder.stage().input(), binder.stage().variables(), values);
  }

  private RexNode bind(FunctionCall call) {
    if (call.isDistinct()) {
      throw SqlError.unsupported("DISTINCT in a window function").at(call.at());
    }
    if (!call.order().isEmpty()) {
      throw SqlError.unsupported(
              call.isWithinGroup()
                  ? "OVER for an ordered-set aggregate"
                  : "ORDER BY in a window function's arguments")
          .at(call.at());
    }
    Window window = named.resolve(requireNonNull(call.over()));
    var keys =
        new Windows.Keys(
            window.partition().stream().map(this::column).distinct().toList(),
            window.order().stream()
                .map(
                    item -> new SortKey(column(item.key()), item.isDescending(), item.nullsFirst()))
                .toList());
    WindowCall.Frame frame = frames.bind(window);
    if (!inputOrder.isEmpty() && takesInputOrder(call, named)) {
      keys = new Windows.Keys(keys.partition(), inputOrder);
      frame = frame.amongPeers();
    }
    String name = CallBinder.name(call);
    Kind kind = FUNCTIONS.get(name);
    if (kind == null && Aggregates.isAggregate(name)) {
      Aggregation aggregation = new AggregateBinder(context, binder, _ -> {}).bind(call);
      if (!aggregation.order().isEmpty()) {
        throw SqlError.unsupported("OVER for " + name).at(call.at());
      }
      return windows.add(keys, aggregation.map(binder.scope()::finish), frame);
    }
    if (kind == null) {
      OtherFunctions.refuse(name, call.at());
      throw SqlError.of(
              SqlState.WRONG_OBJECT_TYPE,
              "OVER specified, but %s is not a window function nor an aggregate function",
              name)
          .at(call.at());
    }
    if (call.filter() != null) {
      throw SqlError.unsupported("FILTER on a window function that is no aggregate").at(call.at());
    }
    List<RexNode> arguments = arguments(kind, call);
    SqlType type =
        switch (kind) {
          case ROW_NUMBER, RANK, DENSE_RANK -> SqlType.BIGINT;
          case PERCENT_RANK, CUME_DIST -> SqlType.DOUBLE;
          default -> Rex.type(arguments.getFirst());
        };
    return windows.add(
        keys,
        new WindowCall(kind, null, arguments.stream().map(windows::column).toList(), frame, type));
  }

  private int column(Expression key) {
    return windows.column(coercions.settle(binder.whole(key)));
  }

  private List<RexNode> arguments(Kind kind, FunctionCall call) {
    List<Operand> given = call.arguments().stream().map(binder::whole).toList();
    int count = given.size();
    boolean suits =
        switch (kind) {
          case NTILE -> count == 1 && isInteger(given.getFirst());
          case LAG, LEAD -> count == 1 || ((count == 2 || count == 3) && isInteger(given.get(1)));
          case FIRST_VALUE, LAST_VALUE -> count == 1;
          case NTH_VALUE -> count == 2 && isInteger(given.get(1));
          default -> count == 0;
        };
    if (!suits) {
      throw CallBinder.unresolved(CallBinder.name(call), given, false, call.at());
    }
    return switch (kind) {
      case NTILE -> List.of(integer(given.getFirst()));
      case LAG, LEAD -> {
        Operand otherwise = count == 3 ? given.getLast() : new Operand.Null(call.at());
        List<RexNode> values =
            coercions.unify(List.of(given.getFirst(), otherwise), CallBinder.name(call));
        RexNode offset =
            count == 1 ? Rex.constant(Datum.of(1), SqlType.INTEGER) : integer(given.get(1));
        yield List.of(values.getFirst(), offset, values.getLast());
      }
      case NTH_VALUE -> List.of(coercions.settle(given.getFirst()), integer(given.getLast()));
      default -> given.stream().map(coercions::settle).toList();
    };
  }

  private static boolean isInteger(Operand operand) {
    TypeKind kind = operand.kind();
    return kind == null || TypeCategory.convertsImplicitly(kind, TypeKind.INTEGER);
  }

  private RexNode integer(Operand operand) {
    return coercions.implicitly(operand, SqlType.INTEGER);
  }
}
