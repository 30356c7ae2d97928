package skein.engine.jsonpath;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr.Comparison;
import skein.core.value.Bytes;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.engine.json.JsonbParser;
import skein.engine.jsonpath.PathNode.Condition;
import skein.engine.jsonpath.PathNode.Descendants;
import skein.engine.jsonpath.PathNode.Step;
import skein.engine.text.RegularExpressions;

/// Parses a path by recursive descent, from the operators that bind least tightly.
final class PathParser {
  private static final int MAX_DEPTH = 100;

  /// No symbol comes after one that starts it.
  private static final List<Map.Entry<String, Comparison>> COMPARISONS =
      List.of(
          Map.entry("==", Comparison.EQUAL),
          Map.entry("!=", Comparison.NOT_EQUAL),
          Map.entry("<>", Comparison.NOT_EQUAL),
          Map.entry("<=", Comparison.LESS_OR_EQUAL),
          Map.entry(">=", Comparison.GREATER_OR_EQUAL),
          Map.entry("<", Comparison.LESS),
          Map.entry(">", Comparison.GREATER));

  private static final Set<String> OTHER_METHODS =
      Set.of(
          "datetime",
          "bigint",
          "boolean",
          "date",
          "decimal",
          "integer",
          "number",
          "string",
          "time",
          "time_tz",
          "timestamp",
          "timestamp_tz");

  private final PathTokens tokens;
  private int depth;
  private int openFilters;
  private int openSubscripts;

  PathParser(PathTokens tokens) {
    this.tokens = tokens;
  }

  PathNode whole() {
    PathNode path = disjunction();
    if (!tokens.isAtEnd()) {
      throw tokens.syntaxError();
    }
    return path;
  }

  private PathNode disjunction() {
    if (++depth > MAX_DEPTH) {
      throw SqlError.of(
          SqlState.STATEMENT_TOO_COMPLEX,
          "a JSON path is nested more than %d levels deep",
          MAX_DEPTH);
    }
    PathNode left = conjunction();
    while (tokens.take("||")) {
      left = new PathNode.Connect(true, condition(left), condition(conjunction()));
    }
    depth--;
    return left;
  }

  private PathNode conjunction() {
    PathNode left = test();
    while (tokens.take("&&")) {
      left = new PathNode.Connect(false, condition(left), condition(test()));
    }
    return left;
  }

  private PathNode test() {
    if (tokens.take("!")) {
      return new PathNode.Not(condition(primary()));
    }
    PathNode left = sum();
    for (var comparison : COMPARISONS) {
      if (tokens.take(comparison.getKey())) {
        return new PathNode.Compare(comparison.getValue(), value(left), value(sum()));
      }
    }
    if (tokens.takeKeyword("is")) {
      tokens.expectKeyword("unknown");
      return new PathNode.IsUnknown(condition(left));
    }
    if (tokens.takeKeyword("starts")) {
      tokens.expectKeyword("with");
      String variable = tokens.takeVariable();
      return new PathNode.StartsWith(
          value(left), variable == null ? string() : new PathNode.Variable(Bytes.of(variable)));
    }
    if (tokens.takeKeyword("like_regex")) {
      String pattern = tokens.string();
      String flags = tokens.takeKeyword("flag") ? tokens.string() : "";
      return new PathNode.LikeRegex(
          value(left), RegularExpressions.compile(pattern, regexFlags(flags)));
    }
    return left;
  }

  /// From XQuery's flags to PostgreSQL's.
  private static String regexFlags(String flags) {
    if (!flags.matches("[ismxq]*")) {
      throw SqlError.of(
          SqlState.SYNTAX_ERROR,
          "unrecognized flag character in LIKE_REGEX predicate: \"%s\"",
          flags);
    }
    String lines =
        flags.contains("s") ? (flags.contains("m") ? "w" : "s") : (flags.contains("m") ? "n" : "p");
    return lines + flags.replaceAll("[sm]", "");
  }

  private PathNode sum() {
    return arithmetic("+-", () -> arithmetic("*/%", this::signed));
  }

  private PathNode arithmetic(String operators, Supplier<PathNode> operands) {
    PathNode left = operands.get();
    for (char operator = takeAny(operators); operator != 0; operator = takeAny(operators)) {
      left = new PathNode.Arithmetic(operator, value(left), value(operands.get()));
    }
    return left;
  }

  /// The symbol that was next, or 0.
  private char takeAny(String symbols) {
    for (int index = 0; index < symbols.length(); index++) {
      if (tokens.take(symbols.substring(index, index + 1))) {
        return symbols.charAt(index);
      }
    }
    return 0;
  }

  private PathNode signed() {
    char sign = takeAny("+-");
    if (sign != 0) {
      return new PathNode.Signed(sign == '-', value(signed()));
    }
    PathNode path = primary();
    for (Step step = step(); step != null; step = step()) {
      path = new PathNode.Access(path, step);
    }
    return path;
  }

  private PathNode primary() {
    String variable = tokens.takeVariable();
    if (variable != null) {
      return new PathNode.Variable(Bytes.of(variable));
    }
    if (tokens.take("$")) {
      return new PathNode.Root();
    }
    if (tokens.take("@")) {
      return allowedIf(
          openFilters > 0, new PathNode.Current(), "@ is not allowed in root expressions");
    }
    if (tokens.takeKeyword("last")) {
      return allowedIf(
          openSubscripts > 0, new PathNode.Last(), "LAST is allowed only in array subscripts");
    }
    if (tokens.takeKeyword("exists")) {
      return new PathNode.Exists(value(parenthesized()));
    }
    return tokens.sees("(") ? parenthesized() : literal();
  }

  private PathNode literal() {
    for (Bytes keyword : List.of(Jsonb.NULL, Jsonb.TRUE, Jsonb.FALSE)) {
      if (tokens.takeKeyword(Jsonb.text(keyword).toString())) {
        return new PathNode.Literal(keyword);
      }
    }
    String number = tokens.takeNumber();
    return number == null ? string() : new PathNode.Literal(JsonbParser.number(number));
  }

  private PathNode string() {
    return new PathNode.Literal(Jsonb.scalar(JsonType.STRING, Bytes.of(tokens.string())));
  }

  private PathNode parenthesized() {
    tokens.expect("(");
    PathNode inner = disjunction();
    tokens.expect(")");
    return inner;
  }

  private @Nullable Step step() {
    if (tokens.take("?")) {
      openFilters++;
      Condition condition = condition(parenthesized());
      openFilters--;
      return new PathNode.Filter(condition);
    }
    if (tokens.take("[")) {
      Step step = tokens.take("*") ? new PathNode.AnyElement() : subscripts();
      tokens.expect("]");
      return step;
    }
    if (!tokens.take(".")) {
      return null;
    }
    if (tokens.take("**")) {
      return descendants();
    }
    if (tokens.take("*")) {
      return new PathNode.AnyMember();
    }
    String name = tokens.name();
    return tokens.take("(") ? method(Ascii.toLowerCase(name)) : new PathNode.Member(Bytes.of(name));
  }

  private Step subscripts() {
    var spans = new ArrayList<PathNode.Span>();
    openSubscripts++;
    do {
      PathNode from = value(disjunction());
      spans.add(new PathNode.Span(from, tokens.takeKeyword("to") ? value(disjunction()) : null));
    } while (tokens.take(","));
    openSubscripts--;
    return new PathNode.Subscripts(spans);
  }

  private Step descendants() {
    if (!tokens.take("{")) {
      return new Descendants(0, Descendants.LAST);
    }
    int first = level();
    int last = tokens.takeKeyword("to") ? level() : first;
    tokens.expect("}");
    return new Descendants(first, last);
  }

  private int level() {
    Integer level =
        tokens.takeKeyword("last")
            ? Integer.valueOf(Descendants.LAST)
            : Ints.tryParse(Strings.nullToEmpty(tokens.takeNumber()));
    if (level == null) {
      throw tokens.syntaxError();
    }
    return level;
  }

  private Step method(String name) {
    if (OTHER_METHODS.contains(name)) {
      throw SqlError.unsupported("the JSON path method ." + name + "()");
    }
    Step method = Enums.getIfPresent(PathNode.ItemMethod.class, Ascii.toUpperCase(name)).orNull();
    if (method == null) {
      throw tokens.syntaxError();
    }
    tokens.expect(")");
    return method;
  }

  private Condition condition(PathNode node) {
    if (node instanceof Condition condition) {
      return condition;
    }
    throw tokens.syntaxError();
  }

  private PathNode value(PathNode node) {
    if (node instanceof Condition) {
      throw tokens.syntaxError();
    }
    return node;
  }

  private static PathNode allowedIf(boolean isAllowed, PathNode node, String otherwise) {
    if (!isAllowed) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "%s", otherwise);
    }
    return node;
  }
}
