package skein.sql.syntax;

import java.util.List;
import skein.core.error.SqlError.Position;

/// A name with the qualifiers that were written before it.
public record Name(List<String> parts, Position at) {
  public static Name of(String name, Position at) {
    return new Name(List.of(name), at);
  }

  public String last() {
    return parts.getLast();
  }

  public boolean isQualified() {
    return parts.size() > 1;
  }

  /// All parts but the last.
  public Name qualifier() {
    return new Name(parts.subList(0, parts.size() - 1), at);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
