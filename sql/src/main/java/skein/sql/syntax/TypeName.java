package skein.sql.syntax;

import java.util.List;
import skein.core.error.SqlError.Position;

/// A type as written.
///
/// @param name its words, such as `timestamp with time zone`
/// @param modifiers the numbers in parentheses
/// @param fields for an interval, the units after it: none, one, or a first and a last
public record TypeName(
    String name, List<Integer> modifiers, List<String> fields, boolean isArray, Position at) {
  public TypeName(String name, List<Integer> modifiers, List<String> fields, Position at) {
    this(name, modifiers, fields, false, at);
  }

  public TypeName array() {
    return new TypeName(name, modifiers, fields, true, at);
  }
}
