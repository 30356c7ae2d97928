package skein.sql.syntax;

import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import skein.core.error.SqlError;

/// Suggests what a misspelt name was meant to be.
public final class Spelling {
  private static final int MAX_EDITS = 3;

  private Spelling() {}

  /// Adds a hint to `error` if one of `known` is close to `name`.
  public static SqlError suggest(SqlError error, String name, Stream<String> known) {
    String folded = name.toLowerCase(Locale.ROOT);
    int allowed = Math.min(MAX_EDITS, name.length() / 2);
    ToIntFunction<String> edits =
        other ->
            LevenshteinDistance.getDefaultInstance().apply(folded, other.toLowerCase(Locale.ROOT));
    known
        .filter(other -> !other.equals(name) && Math.abs(other.length() - name.length()) <= allowed)
        .min(Comparator.comparingInt(edits))
        .filter(other -> edits.applyAsInt(other) <= allowed)
        .ifPresent(other -> error.hint("Did you mean \"%s\"?", other));
    return error;
  }
}
