package skein.sql.parser;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/// Tells jsonb's operators `?`, `?|` and `?&` from JDBC's placeholder: an operator stands between
/// two operands. `??`, which PostgreSQL's driver has for the purpose, is the operator too.
final class QuestionMarks {
  private static final IntervalSet NAMES = firstTokens(SqlParser.RULE_identifier);
  private static final IntervalSet OPERAND_STARTS = firstTokens(SqlParser.RULE_operand);
  private static final IntervalSet STRINGS = firstTokens(SqlParser.RULE_string);

  /// Words that can be names, but which a placeholder can follow too.
  private static final Set<String> LEAD_INS =
      Set.of("by", "escape", "first", "next", "zone", "rows", "range", "groups");

  private QuestionMarks() {}

  private static IntervalSet firstTokens(int rule) {
    return SqlParser._ATN.nextTokens(SqlParser._ATN.ruleToStartState[rule]);
  }

  /// The tokens, with each such operator as one. The last token is EOF.
  static List<CommonToken> withOperators(List<CommonToken> tokens) {
    var result = new ArrayList<CommonToken>(tokens.size());
    int next = 0;
    while (next < tokens.size()) {
      CommonToken token = tokens.get(next++);
      if (isQuestionMark(token) && !result.isEmpty() && endsOperand(result.getLast())) {
        int end = next;
        end += continues(tokens, end, "?") ? 1 : 0;
        boolean hasSuffix = continues(tokens, end, "|") || continues(tokens, end, "&");
        end += hasSuffix ? 1 : 0;
        if (OPERAND_STARTS.contains(tokens.get(end).getType()) && !isSign(tokens.get(end))) {
          token.setType(SqlParser.OPERATOR);
          token.setText(hasSuffix ? "?" + tokens.get(end - 1).getText() : "?");
          token.setStopIndex(tokens.get(end - 1).getStopIndex());
          next = end;
        }
      }
      result.add(token);
    }
    return result;
  }

  private static boolean isQuestionMark(Token token) {
    return token.getType() == SqlParser.PARAMETER && token.getText().equals("?");
  }

  private static boolean isSign(Token token) {
    return token.getType() == SqlParser.OPERATOR
        || token.getText().equals("+")
        || token.getText().equals("-");
  }

  private static boolean endsOperand(Token token) {
    int type = token.getType();
    return type == SqlParser.CLOSE
        || type == SqlParser.END
        || type == SqlParser.PARAMETER
        || STRINGS.contains(type)
        || token.getText().equals("]")
        || (NAMES.contains(type) && !LEAD_INS.contains(token.getText()));
  }

  /// Whether the token at `index` is `text`, with no blank before it.
  private static boolean continues(List<CommonToken> tokens, int index, String text) {
    Token token = tokens.get(index);
    return token.getStartIndex() == tokens.get(index - 1).getStopIndex() + 1
        && token.getText().equals(text);
  }
}
