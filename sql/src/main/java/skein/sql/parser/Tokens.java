package skein.sql.parser;

import com.google.common.base.Ascii;
import java.util.List;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;

/// Where tokens are, and what was written there.
final class Tokens {
  private static final int MAX_QUOTED_LENGTH = 40;

  private Tokens() {}

  static Position at(Token token) {
    return new Position(token.getLine(), token.getCharPositionInLine() + 1);
  }

  static Position at(ParserRuleContext rule) {
    return at(rule.getStart());
  }

  static String source(Token first, Token last) {
    return first.getInputStream().getText(Interval.of(first.getStartIndex(), last.getStopIndex()));
  }

  /// @param statement ends in EOF
  static String source(List<CommonToken> statement) {
    return source(statement.getFirst(), statement.get(statement.size() - 2));
  }

  static String source(ParserRuleContext rule) {
    return source(rule.getStart(), rule.getStop());
  }

  static SqlError syntaxError(Token near) {
    if (near.getType() == Token.EOF) {
      return syntaxError("syntax error at end of input", near);
    }
    String text = source(near, near);
    String shown = Ascii.truncate(text, MAX_QUOTED_LENGTH, "...");
    return syntaxError("syntax error at or near \"" + shown + "\"", near);
  }

  static SqlError syntaxError(String reason, Token near) {
    return SqlError.of(SqlState.SYNTAX_ERROR, "%s", reason).at(at(near));
  }
}
