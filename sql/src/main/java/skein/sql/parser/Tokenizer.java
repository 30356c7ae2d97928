package skein.sql.parser;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Splits text into the tokens of its statements, and decides what would otherwise cost the parser
/// unbounded lookahead: which parentheses enclose a query.
final class Tokenizer {
  /// Parsing needs a few hundred bytes for each token.
  static final int MAX_TOKENS = 4_000_000;

  private static final Map<String, Integer> KEYWORDS = keywords();

  private static final Set<Integer> LOCK_STRENGTHS =
      Set.of(SqlParser.UPDATE, SqlParser.SHARE, SqlParser.NO, SqlParser.KEY, SqlParser.READ);

  private final CharStream input;
  private final SqlLexer lexer;
  private final List<String> hints = new ArrayList<>();

  Tokenizer(String sql) {
    if (sql.indexOf('\0') >= 0) {
      throw SqlError.of(SqlState.CHARACTER_NOT_IN_REPERTOIRE, "SQL text cannot hold a zero byte");
    }
    input = CharStreams.fromString(sql);
    lexer = new SqlLexer(input);
  }

  private static Map<String, Integer> keywords() {
    var keywords = new HashMap<String, Integer>();
    for (int type = SqlParser.ALL; type <= SqlParser.VOCABULARY.getMaxTokenType(); type++) {
      String name = SqlParser.VOCABULARY.getSymbolicName(type);
      keywords.put(Ascii.toLowerCase(CharMatcher.is('_').trimTrailingFrom(name)), type);
    }
    return keywords;
  }

  /// The tokens of the next statement that is not empty, ending in EOF; null at the end of the
  /// text.
  @Nullable List<CommonToken> nextStatement() {
    var tokens = new ArrayList<CommonToken>();
    boolean isInBody = false;
    while (true) {
      CommonToken token = nextToken();
      boolean isEnd = token.getType() == Token.EOF;
      if (!isEnd && (token.getType() != SqlParser.SEMICOLON || isInBody)) {
        isInBody = isInBody(isInBody, tokens, token);
        tokens.add(token);
        if (tokens.size() > MAX_TOKENS) {
          throw SqlError.of(
                  SqlState.PROGRAM_LIMIT_EXCEEDED, "statement has more than %d tokens", MAX_TOKENS)
              .hint("Load large amounts of data with COPY or an upload.");
        }
      } else if (!tokens.isEmpty()) {
        tokens.add(new EndToken(token, List.copyOf(hints)));
        hints.clear();
        markQueries(tokens);
        return QuestionMarks.withOperators(tokens);
      } else if (isEnd) {
        return null;
      }
    }
  }

  /// No semicolon ends a statement between a function's BEGIN ATOMIC and its END.
  private static boolean isInBody(boolean wasInBody, List<CommonToken> before, Token token) {
    return switch (token.getType()) {
      case SqlParser.ATOMIC ->
          wasInBody
              || (!before.isEmpty()
                  && before.getFirst().getType() == SqlParser.CREATE
                  && before.getLast().getType() == SqlParser.BEGIN);
      case SqlParser.END -> wasInBody && before.getLast().getType() != SqlParser.SEMICOLON;
      default -> wasInBody;
    };
  }

  private CommonToken nextToken() {
    var token = (CommonToken) lexer.nextToken();
    while (token.getType() == SqlParser.BLOCK_COMMENT) {
      boolean isHint = input.LA(1) == '+';
      skipComment(token);
      if (isHint) {
        hints.add(input.getText(Interval.of(token.getStopIndex() + 2, input.index() - 3)));
      }
      token = (CommonToken) lexer.nextToken();
    }
    switch (token.getType()) {
      case SqlParser.IDENTIFIER -> {
        String folded = Ascii.toLowerCase(token.getText());
        token.setText(folded);
        token.setType(KEYWORDS.getOrDefault(folded, SqlParser.IDENTIFIER));
      }
      case SqlParser.DOLLAR_STRING -> finishDollarString(token);
      case SqlParser.NUMBER_WITH_JUNK ->
          throw Tokens.syntaxError("trailing junk after numeric literal", token);
      case SqlParser.STRAY -> {
        switch (token.getText()) {
          case "'" -> throw Tokens.syntaxError("unterminated quoted string", token);
          case "\"" -> throw Tokens.syntaxError("unterminated quoted identifier", token);
          default -> {}
        }
      }
      default -> {}
    }
    return token;
  }

  private void skipComment(Token opening) {
    int[] open = {'/', '*'};
    int[] close = {'*', '/'};
    for (int depth = 1; depth > 0; ) {
      if (skip(open)) {
        depth++;
      } else if (skip(close)) {
        depth--;
      } else {
        skipOne("unterminated /* comment", opening);
      }
    }
  }

  private void finishDollarString(CommonToken token) {
    int[] delimiter = token.getText().codePoints().toArray();
    while (!skip(delimiter)) {
      skipOne("unterminated dollar-quoted string", token);
    }
    token.setStopIndex(input.index() - 1);
  }

  private boolean skip(int[] expected) {
    for (int index = 0; index < expected.length; index++) {
      if (input.LA(index + 1) != expected[index]) {
        return false;
      }
    }
    for (int _ : expected) {
      lexer.getInterpreter().consume(input);
    }
    return true;
  }

  private void skipOne(String errorAtEnd, Token opening) {
    if (input.LA(1) == CharStream.EOF) {
      throw Tokens.syntaxError(errorAtEnd, opening);
    }
    lexer.getInterpreter().consume(input);
  }

  /// A parenthesis encloses a query if a query starts right after it, or if it starts with a query
  /// in parentheses which is not then used as a value or a table.
  private static void markQueries(List<CommonToken> tokens) {
    var open = new ArrayDeque<Integer>();
    for (int index = 0; index < tokens.size() - 1; index++) {
      CommonToken token = tokens.get(index);
      if (token.getType() == SqlParser.OPEN) {
        open.push(index);
        Nesting.check(open.size(), Tokens.at(token));
        if (startsQuery(tokens, index + 1)) {
          token.setType(SqlParser.OPEN_QUERY);
        }
      } else if (token.getType() == SqlParser.CLOSE && !open.isEmpty()) {
        int opening = open.pop();
        if (tokens.get(opening).getType() == SqlParser.OPEN_QUERY
            && Objects.equals(open.peek(), opening - 1)
            && canFollowQuery(tokens, index + 1)) {
          tokens.get(opening - 1).setType(SqlParser.OPEN_QUERY);
        }
      }
    }
  }

  private static boolean startsQuery(List<CommonToken> tokens, int index) {
    return switch (tokens.get(index).getType()) {
      case SqlParser.SELECT, SqlParser.WITH, SqlParser.TABLE -> true;
      case SqlParser.VALUES -> tokens.get(index + 1).getType() == SqlParser.OPEN;
      default -> false;
    };
  }

  private static boolean canFollowQuery(List<CommonToken> tokens, int index) {
    return switch (tokens.get(index).getType()) {
      // SUBSTRING has a FOR too.
      case SqlParser.FOR -> LOCK_STRENGTHS.contains(tokens.get(index + 1).getType());
      case SqlParser.CLOSE,
          SqlParser.UNION,
          SqlParser.INTERSECT,
          SqlParser.EXCEPT,
          SqlParser.ORDER,
          SqlParser.LIMIT,
          SqlParser.OFFSET,
          SqlParser.FETCH ->
          true;
      default -> false;
    };
  }
}
