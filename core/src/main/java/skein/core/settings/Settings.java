package skein.core.settings;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The settings under which a statement is planned and run. A timeout of 0 is none.
///
/// @param timeZone an id that [ZoneId#of] takes
/// @param batchRows the most rows that operators put in a batch; tests make it tiny
/// @param lockTimeoutMillis bounds each wait for a lock
/// @param idleTimeoutMillis bounds the time between two statements of a transaction
/// @param defaultModes those with which a transaction starts
/// @param openModes those of the transaction block that is open, if one is
/// @param indexScans whether the planner may search indexes
/// @param sequentialScans if false, the planner searches an index wherever one applies
/// @param workMemoryBytes past which one operator spills; 0 leaves that to the memory that is free
/// @param texts by name, the values that are only kept as text, such as an application's own
public record Settings(
    String timeZone,
    List<String> searchPath,
    long statementTimeoutMillis,
    int batchRows,
    long lockTimeoutMillis,
    long idleTimeoutMillis,
    TransactionModes defaultModes,
    @Nullable TransactionModes openModes,
    boolean indexScans,
    boolean sequentialScans,
    long workMemoryBytes,
    String applicationName,
    String user,
    Map<String, String> texts) {
  public static final int MAX_BATCH_ROWS = 2048;
  public static final Settings DEFAULT = new Settings("UTC", List.of("public"), 0, MAX_BATCH_ROWS);

  /// The others get their defaults.
  public Settings(
      String timeZone, List<String> searchPath, long statementTimeoutMillis, int batchRows) {
    this(
        timeZone,
        searchPath,
        statementTimeoutMillis,
        batchRows,
        0,
        0,
        TransactionModes.DEFAULT,
        null,
        true,
        true,
        0,
        "",
        "",
        Map.of());
  }

  public ZoneId zone() {
    return ZoneId.of(timeZone);
  }

  /// The modes of the transaction that a statement runs in.
  public TransactionModes modes() {
    return openModes != null ? openModes : defaultModes;
  }

  public Settings withOpenModes(@Nullable TransactionModes modes) {
    return edit(copy -> copy.openModes = modes);
  }

  /// What RESET ALL makes of them.
  public Settings reset() {
    return DEFAULT.edit(
        copy -> {
          copy.openModes = openModes;
          copy.user = user;
          texts.keySet().stream()
              .filter(name -> name.contains("."))
              .forEach(name -> copy.texts.put(name, ""));
        });
  }

  /// A copy with some values changed.
  public Settings edit(Consumer<Editable> change) {
    var copy = new Editable(this);
    change.accept(copy);
    return new Settings(
        copy.timeZone,
        copy.searchPath,
        copy.statementTimeoutMillis,
        copy.batchRows,
        copy.lockTimeoutMillis,
        copy.idleTimeoutMillis,
        copy.defaultModes,
        copy.openModes,
        copy.indexScans,
        copy.sequentialScans,
        copy.workMemoryBytes,
        copy.applicationName,
        copy.user,
        Map.copyOf(copy.texts));
  }

  /// The values while [#edit] changes them.
  public static final class Editable {
    public String timeZone;
    public List<String> searchPath;
    public long statementTimeoutMillis;
    public int batchRows;
    public long lockTimeoutMillis;
    public long idleTimeoutMillis;
    public TransactionModes defaultModes;
    public @Nullable TransactionModes openModes;
    public boolean indexScans;
    public boolean sequentialScans;
    public String applicationName;
    public String user;
    public final Map<String, String> texts;
    public long workMemoryBytes;

    private Editable(Settings settings) {
      timeZone = settings.timeZone;
      searchPath = settings.searchPath;
      statementTimeoutMillis = settings.statementTimeoutMillis;
      batchRows = settings.batchRows;
      lockTimeoutMillis = settings.lockTimeoutMillis;
      idleTimeoutMillis = settings.idleTimeoutMillis;
      defaultModes = settings.defaultModes;
      openModes = settings.openModes;
      indexScans = settings.indexScans;
      sequentialScans = settings.sequentialScans;
      applicationName = settings.applicationName;
      user = settings.user;
      texts = new HashMap<>(settings.texts);
      workMemoryBytes = settings.workMemoryBytes;
    }
  }
}
