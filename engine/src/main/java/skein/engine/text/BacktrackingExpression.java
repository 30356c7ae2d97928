package skein.engine.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// An expression that only Java's matcher can follow. That could take exponential time, so it may
/// read only so many characters.
///
/// @param wantsLongest whether an alternative other than the first that fits may give the match
record BacktrackingExpression(Pattern pattern, boolean wantsLongest) implements RegularExpression {
  private static final long READS_PER_TEXT = 100_000_000;
  private static final long READS_PER_CHARACTER = 100;

  @Override
  public Search search(String text) {
    return new Matching(new MeteredText(text));
  }

  private static SqlError tooComplex() {
    return SqlError.of(
            SqlState.STATEMENT_TOO_COMPLEX, "regular expression backtracks too much on this text")
        .hint(
            "Without lookaround, back references and word edges, a text of any length can be searched.");
  }

  private final class Matching implements Search {
    private final MeteredText text;
    private final Matcher matcher;

    Matching(MeteredText text) {
      this.text = text;
      matcher = pattern.matcher(text).useTransparentBounds(true).useAnchoringBounds(false);
    }

    @Override
    public boolean find(int from) {
      try {
        return matcher.find(from) && (!wantsLongest || lengthen(matcher.start(), matcher.end()));
      } catch (StackOverflowError overflow) {
        throw tooComplex().causedBy(overflow);
      }
    }

    /// Tries each end from the last. The first attempt shows how far any alternative can read.
    private boolean lengthen(int start, int firstEnd) {
      text.furthest = firstEnd;
      int end = text.length();
      while (end >= firstEnd && !matcher.region(start, end).matches()) {
        end = Math.min(end - 1, text.furthest + 1);
      }
      return end >= firstEnd;
    }

    @Override
    public int groupCount() {
      return matcher.groupCount();
    }

    @Override
    public int start(int group) {
      return matcher.start(group);
    }

    @Override
    public int end(int group) {
      return matcher.end(group);
    }

    @Override
    public @Nullable String group(int group) {
      return matcher.group(group);
    }
  }

  private static final class MeteredText implements CharSequence {
    private final String text;
    private long readsLeft;
    private int furthest;

    MeteredText(String text) {
      this.text = text;
      readsLeft = READS_PER_TEXT + READS_PER_CHARACTER * text.length();
    }

    @Override
    public char charAt(int index) {
      count();
      furthest = Math.max(furthest, index);
      return text.charAt(index);
    }

    /// Lookaround asks for this even where it has nothing to read.
    @Override
    public int length() {
      count();
      return text.length();
    }

    private void count() {
      if (--readsLeft < 0) {
        throw tooComplex();
      }
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
