package skein.sql.parser;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import skein.sql.varying.Trace;

/// A statement's tokens with its literals taken out. Case, spaces and comments other than hints do
/// not count.
///
/// @param key equal for two statements only if they differ in nothing but literals
/// @param literals the numbers and strings, as they were written
/// @param repeatsExpressions whether it matters that two expressions are the same: GROUP BY and
///   DISTINCT require it, and OR is factored by it
public record Shape(
    String sql, String displayText, String key, List<String> literals, boolean repeatsExpressions) {
  /// Longer statements carry bulk data, and would push all others out of a cache.
  private static final int MAX_LENGTH = 32_768;

  /// Null unless the statement is a query or a write, and short enough.
  public static @Nullable Shape of(String sql) {
    if (sql.length() > MAX_LENGTH) {
      return null;
    }
    List<CommonToken> tokens = SqlText.onlyStatement(sql);
    if (!isPlanned(tokens.getFirst())) {
      return null;
    }
    var key = new StringBuilder(sql.length() + tokens.size());
    var literals = new ArrayList<String>();
    boolean repeatsExpressions = false;
    for (CommonToken token : tokens.subList(0, tokens.size() - 1)) {
      int type = token.getType();
      if (isLiteral(token)) {
        literals.add(token.getText());
        key.append('\0').append(type);
      } else {
        key.append(token.getText());
      }
      // No token holds a zero byte, and none is empty.
      key.append('\0');
      repeatsExpressions |=
          type == SqlParser.GROUP || type == SqlParser.DISTINCT || type == SqlParser.OR;
    }
    EndToken.hintsOf(tokens).forEach(hint -> key.append("/*+").append(hint).append('\0'));
    return new Shape(sql, Tokens.source(tokens), key.toString(), literals, repeatsExpressions);
  }

  /// The syntax, with the literals as the inputs of `trace` from `firstPosition` on.
  public SqlText.Parsed parse(Trace trace, int firstPosition) {
    List<CommonToken> tokens = SqlText.onlyStatement(sql);
    int position = firstPosition;
    for (int index = 0; index < tokens.size(); index++) {
      CommonToken token = tokens.get(index);
      if (isLiteral(token)) {
        tokens.set(index, new VaryingToken(token, trace.input(position++, token.getText())));
      }
    }
    return SqlText.parse(tokens);
  }

  private static boolean isLiteral(Token token) {
    return switch (token.getType()) {
      case SqlParser.INTEGER,
          SqlParser.DECIMAL,
          SqlParser.STRING,
          SqlParser.ESCAPED_STRING,
          SqlParser.DOLLAR_STRING ->
          true;
      default -> false;
    };
  }

  private static boolean isPlanned(Token first) {
    return switch (first.getType()) {
      case SqlParser.SELECT,
          SqlParser.WITH,
          SqlParser.VALUES,
          SqlParser.TABLE,
          SqlParser.OPEN_QUERY,
          SqlParser.INSERT,
          SqlParser.UPDATE,
          SqlParser.DELETE,
          SqlParser.MERGE ->
          true;
      default -> false;
    };
  }
}
