package skein.sql.hint;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads the text of a hint comment. What it cannot read becomes a [Hint.Invalid], since a comment
/// must not make a statement fail.
final class HintParser {
  private static final Pattern TOKEN = Pattern.compile("[()]|\"(?:[^\"]++|\"\")*+\"|[^\\s(),]+");
  private static final Pattern CORRECTION = Pattern.compile("[#+*-]\\d{1,30}(\\.\\d{0,30})?");

  /// No more tables are ordered together.
  private static final int MAX_TABLES = 64;

  private static final Map<String, Hint.Way> WAYS =
      Map.of(
          "seqscan", Hint.Way.SEQ_SCAN,
          "indexscan", Hint.Way.INDEX_SCAN,
          "hashjoin", Hint.Way.HASH_JOIN,
          "mergejoin", Hint.Way.MERGE_JOIN,
          "nestloop", Hint.Way.NEST_LOOP,
          "broadcast", Hint.Way.BROADCAST,
          "redistribute", Hint.Way.REDISTRIBUTE,
          "gather", Hint.Way.GATHER);

  private HintParser() {}

  static List<Hint> parse(String comment) {
    var hints = new ArrayList<Hint>();
    Matcher tokens = TOKEN.matcher(comment);
    while (tokens.find()) {
      int start = tokens.start();
      String keyword = Ascii.toLowerCase(tokens.group());
      List<String> arguments = arguments(tokens);
      if (arguments == null) {
        hints.add(new Hint.Invalid(text(comment.substring(start)), "a hint is written Name(…)"));
        break;
      }
      hints.add(hint(text(comment.substring(start, tokens.end())), keyword, arguments));
    }
    return hints;
  }

  private static String text(String written) {
    return CharMatcher.whitespace().trimAndCollapseFrom(written, ' ');
  }

  /// The tokens within the next parentheses; null if none follow, or they are not closed.
  private static @Nullable List<String> arguments(Matcher tokens) {
    if (!tokens.find() || !tokens.group().equals("(")) {
      return null;
    }
    var arguments = new ArrayList<String>();
    for (int depth = 1; tokens.find(); arguments.add(tokens.group())) {
      depth += tokens.group().equals("(") ? 1 : 0;
      if (tokens.group().equals(")") && --depth == 0) {
        return arguments;
      }
    }
    return null;
  }

  private static Hint hint(String text, String keyword, List<String> arguments) {
    if (keyword.equals("leading")) {
      return leading(text, arguments);
    }
    if (arguments.isEmpty() || arguments.contains("(")) {
      return new Hint.Invalid(text, "it takes a list of names");
    }
    if (keyword.equals("rows")) {
      return rows(text, arguments);
    }
    boolean forbids = keyword.startsWith("no");
    // Every index search yields a bitmap of rows.
    String name = keyword.equals("bitmapscan") ? "indexscan" : keyword.substring(forbids ? 2 : 0);
    Hint.Way way = WAYS.get(name);
    if (way == null) {
      return new Hint.Invalid(text, "there is no such hint");
    }
    int tables = way.topic == Hint.Topic.SCAN ? 1 : arguments.size();
    if (tables < arguments.size() && (forbids || way == Hint.Way.SEQ_SCAN)) {
      return new Hint.Invalid(text, "it takes one table");
    }
    return new Hint.Choice(
        text,
        way,
        forbids,
        names(arguments.subList(0, tables)),
        names(arguments.subList(tables, arguments.size())));
  }

  private static Hint rows(String text, List<String> arguments) {
    String correction = arguments.getLast();
    if (arguments.size() < 2 || !CORRECTION.matcher(correction).matches()) {
      return new Hint.Invalid(text, "it takes tables, and then #n, +n, -n or *n");
    }
    Set<String> tables = names(arguments.subList(0, arguments.size() - 1));
    double number = Double.parseDouble(correction.substring(1));
    return switch (correction.charAt(0)) {
      case '#' -> new Hint.Rows(text, tables, 0, number);
      case '+' -> new Hint.Rows(text, tables, 1, number);
      case '-' -> new Hint.Rows(text, tables, 1, -number);
      default -> new Hint.Rows(text, tables, number, 0);
    };
  }

  private static Hint leading(String text, List<String> arguments) {
    if (arguments.size() > 3 * MAX_TABLES) {
      return new Hint.Invalid(text, "it is too long");
    }
    var rest = new ArrayDeque<>(arguments);
    Hint.Order order = nextOrder(rest);
    while (order != null && !rest.isEmpty() && !arguments.contains("(")) {
      order = new Hint.Joined(order, new Hint.Single(name(rest.pop())), false);
    }
    return order instanceof Hint.Joined && rest.isEmpty()
        ? new Hint.Leading(text, order)
        : new Hint.Invalid(text, "it takes a list of tables, or pairs such as ((a b) c)");
  }

  /// A table, or a pair in parentheses; null for anything else.
  private static Hint.@Nullable Order nextOrder(Deque<String> tokens) {
    String token = tokens.poll();
    if (token == null || token.equals(")")) {
      return null;
    }
    if (!token.equals("(")) {
      return new Hint.Single(name(token));
    }
    Hint.Order outer = nextOrder(tokens);
    Hint.Order inner = nextOrder(tokens);
    return outer != null && inner != null && Objects.equals(tokens.poll(), ")")
        ? new Hint.Joined(outer, inner, true)
        : null;
  }

  private static Set<String> names(List<String> tokens) {
    return tokens.stream().map(HintParser::name).collect(toImmutableSet());
  }

  private static String name(String token) {
    return token.length() > 1 && token.startsWith("\"") && token.endsWith("\"")
        ? token.substring(1, token.length() - 1).replace("\"\"", "\"")
        : Ascii.toLowerCase(token);
  }
}
