package skein.sql.parser;

import com.google.common.base.Ascii;
import java.util.List;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import skein.core.error.SqlError;

/// What the actions of the grammar call. It also bounds the parser's recursion.
public abstract class ParserBase extends Parser {
  /// A level of nesting takes the parser through at most this many rules. A subquery is two levels.
  private static final int RULES_PER_LEVEL = 4;

  private int depth;

  protected ParserBase(TokenStream input) {
    super(input);
  }

  /// Ends parsing, because what was just read starts a feature that is not supported.
  protected void refuse(String feature) {
    throw SqlError.unsupported(feature).at(Tokens.at(previous()));
  }

  /// Ends parsing: the word just read is either one of `features` or a syntax error.
  protected final void refuseIfAmong(String... features) {
    if (List.of(features).contains(previousWord())) {
      refuse(previousWord());
    }
    throw Tokens.syntaxError(previous());
  }

  protected final String previousWord() {
    return Ascii.toUpperCase(previous().getText());
  }

  private Token previous() {
    return _input.LT(-1);
  }

  @Override
  public void enterRule(ParserRuleContext rule, int state, int ruleIndex) {
    super.enterRule(rule, state, ruleIndex);
    descend();
  }

  @Override
  public void exitRule() {
    super.exitRule();
    depth--;
  }

  @Override
  public void enterRecursionRule(ParserRuleContext rule, int state, int ruleIndex, int precedence) {
    super.enterRecursionRule(rule, state, ruleIndex, precedence);
    descend();
  }

  @Override
  public void unrollRecursionContexts(ParserRuleContext parent) {
    super.unrollRecursionContexts(parent);
    depth--;
  }

  private void descend() {
    if (++depth > Nesting.LIMIT) {
      Nesting.check(depth / RULES_PER_LEVEL, Tokens.at(getCurrentToken()));
    }
  }
}
