package skein.sql.parser;

import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;

/// Counts levels of recursion, so that a statement is refused before it can exhaust a stack.
public final class Nesting {
  /// The most levels of parentheses, operators, joins, subqueries and views. A run of ANDs, of ORs
  /// or of one set operator is one level, however long it is.
  public static final int LIMIT = 400;

  private int depth;

  public static void check(int depth, Position at) {
    if (depth > LIMIT) {
      throw SqlError.of(
              SqlState.STATEMENT_TOO_COMPLEX, "statement is nested more than %d levels deep", LIMIT)
          .at(at);
    }
  }

  public void enter(Position at) {
    check(++depth, at);
  }

  public void leave() {
    depth--;
  }
}
