package skein.sql.parser;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import skein.core.catalog.QualifiedName;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;

/// Writes and edits the SQL text that the catalog keeps.
public final class StoredSql {
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

  private static final Set<Integer> STRINGS =
      Set.of(SqlParser.STRING, SqlParser.ESCAPED_STRING, SqlParser.DOLLAR_STRING);

  private StoredSql() {}

  /// A name, in quotes if it needs them.
  public static String quote(String name) {
    return PLAIN_NAME.matcher(name).matches()
            && tokens(name).getFirst().getType() == SqlParser.IDENTIFIER
        ? name
        : "\"" + name.replace("\"", "\"\"") + "\"";
  }

  public static String quote(QualifiedName name) {
    return quote(name.schema()) + "." + quote(name.name());
  }

  /// Reads the name of a relation from a string, as PostgreSQL's `regclass` does.
  public static Name name(String text, Position at) {
    try {
      return new Name(QualifiedName.split(text), at);
    } catch (SqlError error) {
      throw error.at(at);
    }
  }

  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /// Replaces the names of columns and functions, and quoted literals in a query or an expression.
  ///
  /// @param replacements the new text, by nodes whose positions are those in `sql`
  public static String replace(String sql, Map<? extends Expression, String> replacements) {
    var nodes = new HashMap<Position, Expression>();
    if (replacements.isEmpty()) {
      return sql;
    }
    replacements.keySet().forEach(node -> nodes.put(node.at(), node));
    int[] text = sql.codePoints().toArray();
    List<CommonToken> tokens = tokens(sql);
    var edited = new StringBuilder();
    int copied = 0;
    for (int index = 0; index < tokens.size(); index++) {
      Token first = tokens.get(index);
      Expression node = nodes.get(Tokens.at(first));
      if (node != null) {
        int dots =
            switch (node) {
              case Expression.ColumnName(Name name) -> name.parts().size() - 1;
              case Expression.FunctionCall call -> call.name().parts().size() - 1;
              default -> 0;
            };
        edited.append(new String(text, copied, first.getStartIndex() - copied));
        // The blank keeps the new text from running into a word before it.
        boolean followsWord =
            !edited.isEmpty() && Character.isLetter(edited.charAt(edited.length() - 1));
        edited.append(followsWord ? " " : "").append(replacements.get(node));
        copied = tokens.get(index + 2 * dots).getStopIndex() + 1;
        edited.append(copied < text.length && Character.isLetter(text[copied]) ? " " : "");
      }
    }
    return edited.append(new String(text, copied, text.length - copied)).toString();
  }

  /// Whether two expressions differ only in blanks, comments, case and needless quotes.
  public static boolean isSame(String one, String other) {
    return Lists.transform(tokens(one), Token::getText)
        .equals(Lists.transform(tokens(other), Token::getText));
  }

  /// The quoted literals of a query or an expression.
  public static List<Expression.StringLiteral> literals(String sql) {
    return tokens(sql).stream()
        .filter(token -> STRINGS.contains(token.getType()))
        .map(token -> new Expression.StringLiteral(Literals.string(token), Tokens.at(token)))
        .toList();
  }

  /// The names of the columns that an expression reads.
  public static List<String> columnsOf(String sql) {
    return columnNodes(sql).stream().map(column -> column.name().last()).distinct().toList();
  }

  public static List<Expression.ColumnName> columnNodes(String sql) {
    return nodes(SqlText.expression(sql))
        .filter(Expression.ColumnName.class::isInstance)
        .map(Expression.ColumnName.class::cast)
        .toList();
  }

  /// An expression and all that is within it, but for the contents of subqueries.
  public static Stream<Expression> nodes(Expression expression) {
    return Streams.stream(
        Traverser.<Expression>forTree(Expression::operands).depthFirstPreOrder(expression));
  }

  private static List<CommonToken> tokens(String sql) {
    return requireNonNull(new Tokenizer(sql).nextStatement());
  }
}
