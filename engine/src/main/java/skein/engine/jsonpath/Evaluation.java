package skein.engine.jsonpath;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.engine.jsonpath.PathNode.Descendants;
import skein.engine.jsonpath.PathNode.ItemMethod;
import skein.engine.jsonpath.PathNode.Step;

/// Runs a path over one document. Items go to a sink as they are found, which can stop the search.
final class Evaluation {
  interface Sink {
    /// Returns whether more items are wanted.
    boolean accept(Bytes item);
  }

  /// What `@` and `last` mean at some place in the path.
  record Focus(Bytes current, int lastIndex) {}

  private static final Bytes ID = Bytes.of("id");
  private static final Bytes KEY = Bytes.of("key");
  private static final Bytes VALUE = Bytes.of("value");

  private final Bytes root;
  private final Bytes variables;
  private final boolean isLax;
  private final PathConditions conditions;

  /// Whether a step that does not suit its item finds nothing, rather than fails.
  private boolean forgives;

  Evaluation(Bytes root, Bytes variables, boolean isLax) {
    this.root = root;
    this.variables = variables;
    this.isLax = isLax;
    this.forgives = isLax;
    this.conditions = new PathConditions(this, isLax);
  }

  /// Returns false if the sink stopped the search.
  @CanIgnoreReturnValue
  boolean run(PathNode node, Focus focus, Sink sink) {
    return switch (node) {
      case PathNode.Root _ -> sink.accept(root);
      case PathNode.Current _ -> sink.accept(focus.current());
      case PathNode.Last _ -> sink.accept(number(focus.lastIndex()));
      case PathNode.Literal(Bytes value) -> sink.accept(value);
      case PathNode.Variable(Bytes name) -> sink.accept(variable(name));
      case PathNode.Access(PathNode input, Step step) ->
          run(input, focus, item -> apply(step, item, focus, sink));
      case PathNode.Signed(boolean isNegative, PathNode operand) ->
          run(operand, focus, unwrapping(item -> sink.accept(signed(isNegative, item))));
      case PathNode.Arithmetic(char operator, PathNode left, PathNode right) ->
          sink.accept(
              PathNumbers.compute(
                  operator,
                  operand(left, focus, "left", operator),
                  operand(right, focus, "right", operator)));
      case PathNode.Condition condition -> {
        Boolean truth = conditions.test(condition, focus);
        yield sink.accept(truth == null ? Jsonb.NULL : Jsonb.of(truth));
      }
    };
  }

  /// All items of a node, with arrays opened in lax mode.
  List<Bytes> items(PathNode node, Focus focus) {
    var items = new ArrayList<Bytes>(2);
    run(node, focus, unwrapping(items::add));
    return items;
  }

  private Sink unwrapping(Sink sink) {
    return item ->
        (isLax && Jsonb.type(item) == JsonType.ARRAY) ? children(item, sink) : sink.accept(item);
  }

  private static boolean children(Bytes container, Sink sink) {
    PackedList children = Jsonb.children(container);
    int step = Jsonb.type(container) == JsonType.OBJECT ? 2 : 1;
    for (int index = step - 1; index < children.size(); index += step) {
      if (!sink.accept(children.bytes(index))) {
        return false;
      }
    }
    return true;
  }

  private boolean apply(Step step, Bytes item, Focus focus, Sink sink) {
    boolean isArray = Jsonb.type(item) == JsonType.ARRAY;
    return switch (step) {
      case PathNode.Member(Bytes key) -> unwrapping(each -> member(each, key, sink)).accept(item);
      case PathNode.AnyMember _ -> unwrapping(each -> anyMember(each, sink)).accept(item);
      case PathNode.Filter(var condition) ->
          unwrapping(
                  each ->
                      !Objects.equals(
                              conditions.test(condition, new Focus(each, focus.lastIndex())), true)
                          || sink.accept(each))
              .accept(item);
      case PathNode.AnyElement _ when isArray -> children(item, sink);
      case PathNode.AnyElement _ -> isLax ? sink.accept(item) : noArray("wildcard array accessor");
      case PathNode.Subscripts(var spans) ->
          (isArray || isLax) ? subscripts(spans, item, focus, sink) : noArray("array accessor");
      case Descendants levels -> descendants(levels, item, sink);
      case ItemMethod.TYPE ->
          sink.accept(Jsonb.scalar(JsonType.STRING, Bytes.of(Jsonb.type(item).toString())));
      case ItemMethod.SIZE ->
          (isArray || isLax)
              ? sink.accept(number(isArray ? Jsonb.children(item).size() : 1))
              : noArray("item method .size()");
      case ItemMethod.KEYVALUE -> unwrapping(each -> pairs(each, sink)).accept(item);
      case ItemMethod method ->
          unwrapping(each -> sink.accept(PathNumbers.apply(method, each))).accept(item);
    };
  }

  private boolean member(Bytes item, Bytes key, Sink sink) {
    Bytes member = Jsonb.member(item, key);
    if (member != null) {
      return sink.accept(member);
    }
    return forgives
        || mismatch(
            SqlState.SQL_JSON_MEMBER_NOT_FOUND,
            Jsonb.type(item) == JsonType.OBJECT
                ? "JSON object does not contain key \"" + key + "\""
                : "jsonpath member accessor can only be applied to an object");
  }

  private boolean anyMember(Bytes item, Sink sink) {
    return Jsonb.type(item) == JsonType.OBJECT
        ? children(item, sink)
        : mismatch(
            SqlState.SQL_JSON_OBJECT_NOT_FOUND,
            "jsonpath wildcard member accessor can only be applied to an object");
  }

  /// An item that is no array counts as an array of one.
  private boolean subscripts(List<PathNode.Span> spans, Bytes item, Focus outer, Sink sink) {
    PackedList elements = Jsonb.type(item) == JsonType.ARRAY ? Jsonb.children(item) : null;
    var focus = new Focus(outer.current(), elements == null ? 0 : elements.size() - 1);
    for (PathNode.Span span : spans) {
      int from = index(span.from(), focus);
      int to = span.to() == null ? from : index(span.to(), focus);
      if (from < 0 || from > to || to > focus.lastIndex()) {
        mismatch(SqlState.INVALID_SQL_JSON_SUBSCRIPT, "jsonpath array subscript is out of bounds");
      }
      for (int index = Math.max(from, 0); index <= Math.min(to, focus.lastIndex()); index++) {
        if (!sink.accept(elements == null ? item : elements.bytes(index))) {
          return false;
        }
      }
    }
    return true;
  }

  private int index(PathNode node, Focus focus) {
    var items = new ArrayList<Bytes>(1);
    run(node, focus, items::add);
    if (!isOneNumber(items)) {
      throw new PathFailure(
          SqlState.INVALID_SQL_JSON_SUBSCRIPT,
          "jsonpath array subscript is not a single numeric value");
    }
    BigInteger index = Jsonb.decimal(items.getFirst()).toBigInteger();
    if (index.bitLength() >= Integer.SIZE) {
      throw new PathFailure(
          SqlState.INVALID_SQL_JSON_SUBSCRIPT, "jsonpath array subscript is out of integer range");
    }
    return index.intValue();
  }

  /// The rest of the path is forgiving even in strict mode, since it meets values of every kind.
  private boolean descendants(Descendants levels, Bytes item, Sink sink) {
    boolean forgave = forgives;
    forgives = true;
    try {
      return descend(levels, item, 0, sink);
    } finally {
      forgives = forgave;
    }
  }

  private static boolean descend(Descendants levels, Bytes item, int level, Sink sink) {
    boolean isContainer = Jsonb.type(item).isContainer();
    boolean isWanted =
        levels.firstLevel() == Descendants.LAST
            ? levels.lastLevel() == Descendants.LAST && level > 0 && !isContainer
            : level >= levels.firstLevel();
    return (!isWanted || sink.accept(item))
        && (!isContainer
            || level == levels.lastLevel()
            || children(item, child -> descend(levels, child, level + 1, sink)));
  }

  /// The id tells the objects of one document apart.
  private boolean pairs(Bytes object, Sink sink) {
    if (Jsonb.type(object) != JsonType.OBJECT) {
      throw new PathFailure(
          SqlState.SQL_JSON_OBJECT_NOT_FOUND,
          "jsonpath item method .keyvalue() can only be applied to an object");
    }
    PackedList members = Jsonb.children(object);
    for (int index = 0; index < members.size(); index += 2) {
      var pair = new ListBuilder();
      pair.add(ID);
      pair.add(number(Math.max(0, object.start() - root.start())));
      pair.add(KEY);
      pair.add(Jsonb.scalar(JsonType.STRING, members.bytes(index)));
      pair.add(VALUE);
      pair.add(members.bytes(index + 1));
      if (!sink.accept(Jsonb.container(JsonType.OBJECT, pair))) {
        return false;
      }
    }
    return true;
  }

  private Bytes variable(Bytes name) {
    Bytes value = Jsonb.member(variables, name);
    if (value == null) {
      throw SqlError.of(SqlState.UNDEFINED_OBJECT, "could not find jsonpath variable \"%s\"", name);
    }
    return value;
  }

  private static Bytes signed(boolean isNegative, Bytes item) {
    if (Jsonb.type(item) != JsonType.NUMBER) {
      throw new PathFailure(
          SqlState.SQL_JSON_NUMBER_NOT_FOUND,
          "operand of unary jsonpath operator "
              + (isNegative ? "-" : "+")
              + " is not a numeric value");
    }
    return isNegative ? Jsonb.of(Jsonb.decimal(item).negate()) : item;
  }

  private BigDecimal operand(PathNode node, Focus focus, String side, char operator) {
    List<Bytes> items = items(node, focus);
    if (!isOneNumber(items)) {
      throw new PathFailure(
          SqlState.SINGLETON_SQL_JSON_ITEM_REQUIRED,
          side + " operand of jsonpath operator " + operator + " is not a single numeric value");
    }
    return Jsonb.decimal(items.getFirst());
  }

  private static boolean isOneNumber(List<Bytes> items) {
    return items.size() == 1 && Jsonb.type(items.getFirst()) == JsonType.NUMBER;
  }

  private static Bytes number(int value) {
    return Jsonb.of(BigDecimal.valueOf(value));
  }

  private boolean noArray(String step) {
    return mismatch(
        SqlState.SQL_JSON_ARRAY_NOT_FOUND, "jsonpath " + step + " can only be applied to an array");
  }

  /// Fails, or else lets the search go on.
  @CanIgnoreReturnValue
  private boolean mismatch(SqlState state, String message) {
    if (!forgives) {
      throw new PathFailure(state, message);
    }
    return true;
  }
}
