package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;

/// An entry of a list of options.
///
/// @param value null if only the name was written
/// @param columns the list in parentheses that some options take instead of a value
public record Option(String name, @Nullable String value, List<Name> columns, Position at) {
  public Option(String name, @Nullable String value, Position at) {
    this(name, value, List.of(), at);
  }

  /// Leaves out the value, which may be a secret.
  @Override
  public String toString() {
    return name;
  }
}
