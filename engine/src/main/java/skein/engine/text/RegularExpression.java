package skein.engine.text;

import org.jspecify.annotations.Nullable;

/// A compiled regular expression.
public interface RegularExpression {
  Search search(String text);

  /// The matches in one text. Positions count chars, and group 0 is the whole match.
  interface Search {
    /// Moves to the first match that starts at or after a position, if there is one.
    boolean find(int from);

    int groupCount();

    /// -1 if the group took no part in the match.
    int start(int group);

    int end(int group);

    @Nullable String group(int group);
  }
}
