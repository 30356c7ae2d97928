package skein.engine.function;

import static skein.engine.function.Failure.ON_BAD_PATTERN;

import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.text.CharacterTypes;
import skein.engine.text.LikePattern;
import skein.engine.text.Utf8;

/// LIKE and ILIKE. A char is matched with its padding.
public final class PatternFunctions {
  private PatternFunctions() {}

  /// The compiled form of a call's second argument.
  public static final class Like implements CallState {
    private final Prepared<LikePattern> exact;
    private final Prepared<LikePattern> lowerCase;
    private final SqlType textType;
    private final boolean needsPadding;

    public Like(CallSite site) {
      exact = new Prepared<>(site, 1, LikePattern::new);
      lowerCase = new Prepared<>(site, 1, pattern -> new LikePattern(Utf8.toLowerCase(pattern)));
      textType = site.argumentTypes().getFirst();
      needsPadding = textType.kind() == TypeKind.CHAR && !ignoresPadding(site.constants().get(1));
    }

    /// Whether the pattern is known to end in a `%` that alone could match blanks at the end.
    private static boolean ignoresPadding(@Nullable Datum pattern) {
      return pattern != null && pattern.toString().matches("(?s).*[^ _%\\\\]%");
    }

    private boolean matches(LikePattern pattern, Bytes text) {
      if (needsPadding) {
        Bytes padded = CharacterTypes.padded(textType, text);
        return pattern.matches(padded.data(), padded.start(), padded.end());
      }
      return pattern.matches(text.data(), text.start(), text.end());
    }
  }

  @SqlFunction(
      value = {"text ~~ text -> boolean", "char ~~ text -> boolean"},
      fails = ON_BAD_PATTERN,
      doc =
          "In the pattern, `%` stands for any text and `_` for one character; a backslash escapes them.")
  public static boolean like(Like state, Bytes text, Bytes pattern) {
    return state.matches(state.exact.from(pattern), text);
  }

  @SqlFunction(
      value = {"text !~~ text -> boolean", "char !~~ text -> boolean"},
      fails = ON_BAD_PATTERN,
      doc = "The opposite of LIKE.")
  public static boolean notLike(Like state, Bytes text, Bytes pattern) {
    return !like(state, text, pattern);
  }

  @SqlFunction(
      value = {"text ~~* text -> boolean", "char ~~* text -> boolean"},
      fails = ON_BAD_PATTERN,
      doc = "LIKE, ignoring case.")
  public static boolean likeIgnoringCase(Like state, Bytes text, Bytes pattern) {
    return state.matches(state.lowerCase.from(pattern), Utf8.toLowerCase(text));
  }

  @SqlFunction(
      value = {"text !~~* text -> boolean", "char !~~* text -> boolean"},
      fails = ON_BAD_PATTERN,
      doc = "The opposite of ILIKE.")
  public static boolean notLikeIgnoringCase(Like state, Bytes text, Bytes pattern) {
    return !likeIgnoringCase(state, text, pattern);
  }

  @SqlFunction(
      value = "like_escape(text, text) -> text",
      fails = ON_BAD_PATTERN,
      doc = "`pattern ESCAPE character`: the pattern with backslashes for escapes.")
  public static String likeEscape(String pattern, String escape) {
    return LikePattern.withBackslashEscape(pattern, escape);
  }
}
