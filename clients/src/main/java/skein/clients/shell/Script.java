package skein.clients.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Text cut into statements at the semicolons outside quotes and comments, by PostgreSQL's rules.
///
/// @param finished whether no statement, quote or comment is left open at the end
record Script(List<Statement> statements, boolean finished) {
  /// @param line where the statement starts, counted from 1
  record Statement(String sql, int line) {}

  static Script parse(String text) {
    return new Splitter(text).split();
  }

  private static final class Splitter {
    private static final int NONE = -1;
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$([\\p{L}_][\\p{L}\\d_]*)?\\$");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_$]*");

    private static final Pattern BODY_START = Pattern.compile("(?i)begin\\s+atomic\\b");
    private static final Pattern BODY_END = Pattern.compile("(?i)end\\b");

    private final String text;
    private final Matcher dollarQuote;
    private final Matcher word;
    private final Matcher bodyStart;
    private final Matcher bodyEnd;
    private final List<Statement> statements = new ArrayList<>();
    private int position;
    private int start = NONE;

    /// Where the first plan hint is, which belongs to its statement even if it comes before it.
    private int hint = NONE;

    private int line = 1;
    private int linesCountedTo;

    /// Between a function's BEGIN ATOMIC and its END, semicolons end no statement.
    private boolean isInBody;

    private boolean followsSemicolon;

    Splitter(String text) {
      this.text = text;
      dollarQuote = DOLLAR_QUOTE.matcher(text);
      word = WORD.matcher(text);
      bodyStart = BODY_START.matcher(text);
      bodyEnd = BODY_END.matcher(text);
    }

    Script split() {
      while (position < text.length()) {
        if (Character.isWhitespace(text.charAt(position))) {
          position++;
        } else if (at(";")) {
          if (!isInBody) {
            endStatement();
          }
          followsSemicolon = true;
          position++;
        } else if (at("--")) {
          skipPast("\n");
        } else if (at("/*")) {
          hint = hint == NONE && at("/*+") ? position : hint;
          skipComment();
        } else {
          isInBody = isInBody ? !(followsSemicolon && at(bodyEnd)) : start != NONE && at(bodyStart);
          followsSemicolon = false;
          beginStatement(position);
          skipToken();
        }
      }
      boolean finished = start == NONE;
      endStatement();
      return new Script(statements, finished);
    }

    private void beginStatement(int index) {
      if (start == NONE) {
        start = hint == NONE ? index : hint;
      }
    }

    private void endStatement() {
      hint = NONE;
      if (start == NONE) {
        return;
      }
      for (; linesCountedTo < start; linesCountedTo++) {
        line += text.charAt(linesCountedTo) == '\n' ? 1 : 0;
      }
      statements.add(new Statement(text.substring(start, Math.min(position, text.length())), line));
      start = NONE;
    }

    private void skipToken() {
      if (at("'") || at("\"")) {
        skipPast(String.valueOf(text.charAt(position++)));
      } else if (at("E'") || at("e'")) {
        skipEscapeString();
      } else if (at(dollarQuote)) {
        position = dollarQuote.end();
        skipPast(dollarQuote.group());
      } else {
        position = at(word) ? word.end() : position + 1;
      }
    }

    private void skipEscapeString() {
      position += 2;
      while (position < text.length() && (!at("'") || at("''"))) {
        position += at("\\") || at("''") ? 2 : 1;
      }
      position++;
    }

    private void skipComment() {
      int opening = position;
      int depth = 0;
      do {
        int change = at("/*") ? 1 : at("*/") ? -1 : 0;
        depth += change;
        position += change == 0 ? 1 : 2;
      } while (depth > 0 && position < text.length());
      if (depth > 0) {
        beginStatement(opening); // So that the server reports it.
      }
    }

    private void skipPast(String end) {
      int found = text.indexOf(end, position);
      position = found < 0 ? text.length() : found + end.length();
    }

    private boolean at(String prefix) {
      return text.startsWith(prefix, position);
    }

    private boolean at(Matcher matcher) {
      return matcher.region(position, text.length()).lookingAt();
    }
  }
}
