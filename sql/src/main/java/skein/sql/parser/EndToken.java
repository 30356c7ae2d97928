package skein.sql.parser;

import java.util.List;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/// The end of a statement. Hints may stand anywhere, so they are no part of the grammar and travel
/// with this token.
final class EndToken extends CommonToken {
  private static final long serialVersionUID = 1;

  private final transient List<String> hints;

  EndToken(Token original, List<String> hints) {
    super(original);
    setType(Token.EOF);
    this.hints = hints;
  }

  /// The text of each comment that starts with a plus sign.
  static List<String> hintsOf(List<CommonToken> statement) {
    return statement.getLast() instanceof EndToken end ? end.hints : List.of();
  }
}
