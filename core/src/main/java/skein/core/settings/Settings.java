package skein.core.settings;

import java.time.ZoneId;
import java.util.List;

/// The settings under which a statement is planned and run.
///
/// @param timeZone an id that [ZoneId#of] takes
/// @param statementTimeoutMillis 0 for none
/// @param batchRows the most rows that operators put in a batch; tests make it tiny
public record Settings(
    String timeZone, List<String> searchPath, long statementTimeoutMillis, int batchRows) {
  public static final int MAX_BATCH_ROWS = 2048;
  public static final Settings DEFAULT = new Settings("UTC", List.of("public"), 0, MAX_BATCH_ROWS);

  public ZoneId zone() {
    return ZoneId.of(timeZone);
  }
}
