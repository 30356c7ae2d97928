package skein.engine.function;

import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The checks of LIMIT and OFFSET.
public final class RowCountFunctions {
  public static final String LIMIT = "checked_limit(bigint)";
  public static final String OFFSET = "checked_offset(bigint)";

  private RowCountFunctions() {}

  @SqlFunction(LIMIT + " -> bigint")
  public static long checkedLimit(long rows) {
    return checked(rows, "LIMIT", SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE);
  }

  @SqlFunction(OFFSET + " -> bigint")
  public static long checkedOffset(long rows) {
    return checked(rows, "OFFSET", SqlState.INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE);
  }

  private static long checked(long rows, String clause, SqlState ifNegative) {
    if (rows < 0) {
      throw SqlError.of(ifNegative, "%s must not be negative", clause);
    }
    return rows;
  }
}
