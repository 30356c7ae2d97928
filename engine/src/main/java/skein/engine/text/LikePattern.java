package skein.engine.text;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;

/// A compiled LIKE pattern whose escape character is the backslash.
///
/// The `%` signs cut it into segments, each of a fixed number of characters. The first must match
/// at the start and the last at the end; taking the leftmost match of each of the others is always
/// right, so nothing backtracks.
public final class LikePattern {
  private final Segment prefix;
  private final Segment[] middle;

  /// Null if the pattern has no `%`.
  private final @Nullable Segment suffix;

  public LikePattern(Bytes pattern) {
    var segments = new ArrayList<Segment>();
    var literals = new ArrayList<Bytes>();
    var literal = new ByteArrayOutputStream();
    for (int i = 0; i <= pattern.length(); i++) {
      byte next = i < pattern.length() ? pattern.at(i) : (byte) '%';
      if (next == '%' || next == '_') {
        literals.add(Bytes.of(literal.toByteArray()));
        literal.reset();
        if (next == '%') {
          segments.add(new Segment(literals));
          literals.clear();
        }
      } else if (next != '\\') {
        literal.write(next);
      } else if (++i < pattern.length()) {
        literal.write(pattern.at(i));
      } else {
        throw SqlError.of(
            SqlState.INVALID_ESCAPE_SEQUENCE, "LIKE pattern must not end with escape character");
      }
    }
    prefix = segments.removeFirst();
    suffix = segments.isEmpty() ? null : segments.removeLast();
    middle = segments.toArray(Segment[]::new);
  }

  /// Rewrites a pattern that has another escape character, or none, to use the backslash.
  public static String withBackslashEscape(String pattern, String escape) {
    int escapeCharacter = escapeCharacter(escape);
    var result = new StringBuilder();
    boolean isEscaped = false;
    for (int character : pattern.codePoints().toArray()) {
      boolean escapes = !isEscaped && character == escapeCharacter;
      if (!escapes && !isEscaped && character == '\\') {
        result.append('\\');
      }
      result.appendCodePoint(escapes ? '\\' : character);
      isEscaped = escapes;
    }
    return result.toString();
  }

  /// The character of an ESCAPE clause, or -1 if it is empty.
  static int escapeCharacter(String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw SqlError.of(SqlState.INVALID_ESCAPE_SEQUENCE, "invalid escape string")
          .hint("The escape string must be empty or one character.");
    }
    return escape.isEmpty() ? -1 : escape.codePointAt(0);
  }

  public boolean matches(byte[] data, int start, int end) {
    int at = prefix.characters == 0 ? start : prefix.endOfMatchAt(data, start, end);
    if (at < 0 || suffix == null) {
      return at == end;
    }
    int limit = suffix.characters == 0 ? end : suffix.startOfMatchBefore(data, at, end);
    if (limit < 0) {
      return false;
    }
    for (Segment segment : middle) {
      at = segment.endOfFirstMatch(data, at, limit);
      if (at < 0) {
        return false;
      }
    }
    return true;
  }

  /// Literals, with one `_` between each and the next. The methods return -1 for no match.
  private static final class Segment {
    private final ByteSearch first;
    private final ByteSearch[] rest;
    private final int characters;

    Segment(List<Bytes> literals) {
      first = new ByteSearch(literals.getFirst());
      rest = literals.stream().skip(1).map(ByteSearch::new).toArray(ByteSearch[]::new);
      characters = literals.stream().mapToInt(Utf8::length).sum() + rest.length;
    }

    int endOfMatchAt(byte[] data, int at, int end) {
      return first.isAt(data, at, end) ? endOfRest(data, at + first.length(), end) : -1;
    }

    int startOfMatchBefore(byte[] data, int start, int end) {
      int at =
          rest.length == 0 ? end - first.length() : Utf8.skipBack(data, start, end, characters);
      return at >= start && endOfMatchAt(data, at, end) == end ? at : -1;
    }

    int endOfFirstMatch(byte[] data, int start, int end) {
      while (true) {
        int at = first.find(data, start, end);
        if (at < 0) {
          return -1;
        }
        int matchEnd = endOfRest(data, at + first.length(), end);
        if (matchEnd >= 0 || at == end) {
          return matchEnd;
        }
        start = Utf8.next(data, at, end);
      }
    }

    private int endOfRest(byte[] data, int at, int end) {
      for (ByteSearch literal : rest) {
        if (at == end) {
          return -1;
        }
        at = Utf8.next(data, at, end);
        if (!literal.isAt(data, at, end)) {
          return -1;
        }
        at += literal.length();
      }
      return at;
    }
  }
}
