package skein.engine.jsonpath;

import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// An error that comes of the data, such as a missing key in strict mode. Within a condition it
/// makes the result unknown, and a silent call ignores it, so it is cheap to throw.
final class PathFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final SqlState state;

  PathFailure(SqlState state, String message) {
    super(message, null, false, false);
    this.state = state;
  }

  SqlError toError() {
    return SqlError.of(state, "%s", getMessage());
  }
}
