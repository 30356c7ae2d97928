package skein.sql.settings;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Isolation;
import skein.core.settings.Settings;
import skein.core.settings.TransactionModes;
import skein.engine.time.TimeZones;
import skein.sql.command.Command;
import skein.sql.syntax.Name;
import skein.sql.syntax.Spelling;

/// A setting, and how its value is read and shown. Those that have a fixed value are there because
/// clients ask for them, or set them to that value.
public enum Setting implements Variable {
  APPLICATION_NAME("application_name"),
  BATCH_ROWS("batch_rows"),
  BYTEA_OUTPUT("bytea_output", "hex"),
  CHECK_FUNCTION_BODIES("check_function_bodies"),
  CLIENT_ENCODING("client_encoding", "UTF8", "UTF-8", "unicode"),
  CLIENT_MIN_MESSAGES("client_min_messages"),
  DATESTYLE("DateStyle", "ISO, MDY", "ISO", "ISO,MDY"),
  DEFAULT_TABLESPACE("default_tablespace", "", "pg_default"),
  DEFAULT_TRANSACTION_ISOLATION("default_transaction_isolation"),
  DEFAULT_TRANSACTION_READ_ONLY("default_transaction_read_only"),
  ENABLE_INDEXSCAN("enable_indexscan"),
  ENABLE_SEQSCAN("enable_seqscan"),
  /// All these values ask for the shortest digits that read back exactly.
  EXTRA_FLOAT_DIGITS("extra_float_digits", "1", "2", "3"),
  IDLE_IN_TRANSACTION_SESSION_TIMEOUT("idle_in_transaction_session_timeout"),
  INTEGER_DATETIMES("integer_datetimes", "on"),
  INTERVALSTYLE("IntervalStyle", "postgres"),
  LC_COLLATE("lc_collate", "C"),
  LOCK_TIMEOUT("lock_timeout"),
  MAX_IDENTIFIER_LENGTH("max_identifier_length", "255"),
  /// No table has a policy, so both values show all rows.
  ROW_SECURITY("row_security"),
  SEARCH_PATH("search_path"),
  SERVER_ENCODING("server_encoding", "UTF8"),
  /// The release of PostgreSQL whose answers Skein gives.
  SERVER_VERSION("server_version", "15.0 (Skein)"),
  SERVER_VERSION_NUM("server_version_num", "150000"),
  SESSION_AUTHORIZATION("session_authorization"),
  STANDARD_CONFORMING_STRINGS("standard_conforming_strings", "on", "true"),
  STATEMENT_TIMEOUT("statement_timeout"),
  SYNCHRONOUS_COMMIT("synchronous_commit", "on", "true"),
  TIMEZONE("TimeZone"),
  TRANSACTION_ISOLATION("transaction_isolation"),
  TRANSACTION_READ_ONLY("transaction_read_only"),
  WORK_MEM("work_mem"),
  XMLOPTION("xmloption", "content");

  /// Settings of PostgreSQL and Greenplum.
  private static final Pattern OTHERS =
      Pattern.compile(
          """
          (enable|gp|optimizer|log|max|min|default|transaction|server|lc|jit|client)(_\\w+)?\
          |\\w+_(timeout|mem|cost|limit|size|buffers)""");

  private static final List<String> MESSAGE_LEVELS =
      List.of(
          "debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "info", "notice",
          "warning", "error");

  private static final int MAX_APPLICATION_NAME = 255;

  private final String label;
  private final ImmutableList<String> fixedSpellings;

  Setting(String label, String... fixedSpellings) {
    this.label = label;
    this.fixedSpellings = ImmutableList.copyOf(fixedSpellings);
  }

  static Setting named(Name name) {
    String text = name.toString();
    for (Setting setting : values()) {
      if (setting.label.equalsIgnoreCase(text)) {
        return setting;
      }
    }
    if (OTHERS.matcher(text).matches()) {
      throw SqlError.unsupported("the setting " + text).at(name.at());
    }
    throw Spelling.suggest(
        SqlError.of(SqlState.UNDEFINED_OBJECT, "unrecognized configuration parameter \"%s\"", text)
            .at(name.at()),
        text,
        Stream.of(values()).map(Setting::label));
  }

  public static boolean checksFunctionBodies(Settings settings) {
    return CHECK_FUNCTION_BODIES.show(settings).equals("on");
  }

  @Override
  public String label() {
    return label;
  }

  @Override
  public String show(Settings settings) {
    return switch (this) {
      case APPLICATION_NAME -> settings.applicationName();
      case CHECK_FUNCTION_BODIES, ROW_SECURITY -> settings.texts().getOrDefault(label, "on");
      case CLIENT_MIN_MESSAGES -> settings.texts().getOrDefault(label, "notice");
      case SESSION_AUTHORIZATION -> settings.user();
      case BATCH_ROWS -> Integer.toString(settings.batchRows());
      case DEFAULT_TRANSACTION_ISOLATION -> settings.defaultModes().isolation().sqlName();
      case DEFAULT_TRANSACTION_READ_ONLY -> onOrOff(settings.defaultModes().isReadOnly());
      case ENABLE_INDEXSCAN -> onOrOff(settings.indexScans());
      case ENABLE_SEQSCAN -> onOrOff(settings.sequentialScans());
      case IDLE_IN_TRANSACTION_SESSION_TIMEOUT -> Units.TIME.show(settings.idleTimeoutMillis());
      case LOCK_TIMEOUT -> Units.TIME.show(settings.lockTimeoutMillis());
      case TRANSACTION_ISOLATION -> settings.modes().isolation().sqlName();
      case TRANSACTION_READ_ONLY -> onOrOff(settings.modes().isReadOnly());
      case SEARCH_PATH -> String.join(", ", settings.searchPath());
      case STATEMENT_TIMEOUT -> Units.TIME.show(settings.statementTimeoutMillis());
      case TIMEZONE -> settings.timeZone();
      case WORK_MEM -> Units.MEMORY.show(settings.workMemoryBytes());
      default -> fixedSpellings.getFirst();
    };
  }

  @Override
  public Command assign(List<String> written, boolean isLocal) {
    if (this == SESSION_AUTHORIZATION) {
      throw SqlError.unsupported("changing the session's user");
    }
    List<String> values = written.isEmpty() ? List.of(show(Settings.DEFAULT)) : written;
    if (this == TRANSACTION_ISOLATION || this == TRANSACTION_READ_ONLY) {
      if (written.isEmpty()) {
        throw SqlError.of(
            SqlState.FEATURE_NOT_SUPPORTED, "parameter \"%s\" cannot be reset", label);
      }
      return new Command.Control.SetModes(modes(String.join(", ", values)));
    }
    UnaryOperator<Settings> change = old -> old.edit(copy -> set(copy, values));
    // A bad value fails now, rather than when the change is applied.
    var _ = change.apply(Settings.DEFAULT);
    return new Command.Configure(change, isLocal);
  }

  private void set(Settings.Editable settings, List<String> values) {
    String value = String.join(", ", values);
    switch (this) {
      case APPLICATION_NAME -> settings.applicationName = applicationName(value);
      case CHECK_FUNCTION_BODIES, ROW_SECURITY -> settings.texts.put(label, onOrOff(isOn(value)));
      case CLIENT_MIN_MESSAGES -> settings.texts.put(label, messageLevel(value));
      case BATCH_ROWS -> settings.batchRows = batchRows(value);
      case DEFAULT_TRANSACTION_ISOLATION, DEFAULT_TRANSACTION_READ_ONLY ->
          settings.defaultModes = settings.defaultModes.with(modes(value));
      case ENABLE_INDEXSCAN -> settings.indexScans = isOn(value);
      case ENABLE_SEQSCAN -> settings.sequentialScans = isOn(value);
      case IDLE_IN_TRANSACTION_SESSION_TIMEOUT ->
          settings.idleTimeoutMillis = amount(Units.TIME, value);
      case LOCK_TIMEOUT -> settings.lockTimeoutMillis = amount(Units.TIME, value);
      case SEARCH_PATH -> settings.searchPath = List.copyOf(values);
      case STATEMENT_TIMEOUT -> settings.statementTimeoutMillis = amount(Units.TIME, value);
      case WORK_MEM -> settings.workMemoryBytes = amount(Units.MEMORY, value);
      case TIMEZONE -> settings.timeZone = TimeZones.parseSetting(value).getId();
      default -> {
        if (fixedSpellings.stream().noneMatch(value::equalsIgnoreCase)) {
          throw SqlError.unsupported(label + " other than " + fixedSpellings.getFirst());
        }
      }
    }
  }

  private TransactionModes.Change modes(String value) {
    if (this == TRANSACTION_READ_ONLY || this == DEFAULT_TRANSACTION_READ_ONLY) {
      return new TransactionModes.Change(null, isOn(value));
    }
    for (Isolation level : Isolation.values()) {
      if (level.sqlName().equalsIgnoreCase(value)) {
        return new TransactionModes.Change(level, null);
      }
    }
    throw invalid(value)
        .hint("Available values: serializable, repeatable read, read committed, read uncommitted.");
  }

  private boolean isOn(String value) {
    Boolean isOn = Switches.parse(value);
    if (isOn == null) {
      throw SqlError.of(
          SqlState.INVALID_PARAMETER_VALUE, "parameter \"%s\" requires a Boolean value", label);
    }
    return isOn;
  }

  private static String onOrOff(boolean isOn) {
    return isOn ? "on" : "off";
  }

  private String applicationName(String value) {
    if (value.length() > MAX_APPLICATION_NAME) {
      throw SqlError.of(
          SqlState.NAME_TOO_LONG, "%s is longer than %d characters", label, MAX_APPLICATION_NAME);
    }
    return value;
  }

  private String messageLevel(String value) {
    String level = Ascii.toLowerCase(value);
    if (!MESSAGE_LEVELS.contains(level)) {
      throw invalid(value).hint("Available values: %s.", String.join(", ", MESSAGE_LEVELS));
    }
    return level;
  }

  private int batchRows(String value) {
    Integer rows = Ints.tryParse(value);
    if (rows == null || rows < 1 || rows > Settings.MAX_BATCH_ROWS) {
      throw invalid(value).hint("It must be between 1 and %d.", Settings.MAX_BATCH_ROWS);
    }
    return rows;
  }

  private long amount(Units units, String value) {
    return units.parse(value).orElseThrow(() -> invalid(value).hint("%s", units.hint()));
  }

  private SqlError invalid(String value) {
    return SqlError.of(
        SqlState.INVALID_PARAMETER_VALUE,
        "invalid value for parameter \"%s\": \"%s\"",
        label,
        value);
  }
}
