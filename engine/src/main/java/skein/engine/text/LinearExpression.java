package skein.engine.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import org.jspecify.annotations.Nullable;

/// An expression that RE2/J matches, in time linear in the text.
record LinearExpression(Pattern pattern) implements RegularExpression {
  @Override
  public Search search(String text) {
    return new Matching(pattern.matcher(text));
  }

  private record Matching(Matcher matcher) implements Search {
    @Override
    public boolean find(int from) {
      return matcher.find(from);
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
}
