package skein.sql.session;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;
import skein.engine.time.TimeZones;
import skein.sql.bind.Spelling;
import skein.sql.syntax.Name;

/// A setting, and how its value is read and shown. Those that have a fixed value are there because
/// clients ask for them, or set them to that value.
public enum Setting {
  BATCH_ROWS("batch_rows"),
  CLIENT_ENCODING("client_encoding", "UTF8", "UTF-8", "unicode"),
  DATESTYLE("DateStyle", "ISO, MDY", "ISO", "ISO,MDY"),
  INTERVALSTYLE("IntervalStyle", "postgres"),
  SEARCH_PATH("search_path"),
  SERVER_ENCODING("server_encoding", "UTF8"),
  STANDARD_CONFORMING_STRINGS("standard_conforming_strings", "on", "true"),
  STATEMENT_TIMEOUT("statement_timeout"),
  TIMEZONE("TimeZone");

  /// Settings of PostgreSQL and Greenplum, and those with a dot, which any application may invent.
  private static final Pattern OTHERS =
      Pattern.compile(
          """
          \\w+\\..+|(enable|gp|optimizer|log|max|min|default|transaction|server|lc|jit|client)(_\\w+)?\
          |\\w+_(timeout|mem|cost|limit|size|buffers)|application_name|extra_float_digits|bytea_output\
          |synchronous_commit|row_security|check_function_bodies|xmloption|integer_datetimes""");

  private static final Pattern DURATION = Pattern.compile("(\\d{1,10})\\s*(ms|s|min|h|d)?");
  private static final ImmutableMap<String, Long> MILLIS_PER_UNIT =
      ImmutableMap.of("d", 86_400_000L, "h", 3_600_000L, "min", 60_000L, "s", 1000L, "ms", 1L);

  private final String label;
  private final ImmutableList<String> fixedSpellings;

  Setting(String label, String... fixedSpellings) {
    this.label = label;
    this.fixedSpellings = ImmutableList.copyOf(fixedSpellings);
  }

  public static Setting named(Name name) {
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

  public String label() {
    return label;
  }

  public String show(Settings settings) {
    return switch (this) {
      case BATCH_ROWS -> Integer.toString(settings.batchRows());
      case SEARCH_PATH -> String.join(", ", settings.searchPath());
      case STATEMENT_TIMEOUT -> showDuration(settings.statementTimeoutMillis());
      case TIMEZONE -> settings.timeZone();
      default -> fixedSpellings.getFirst();
    };
  }

  public Settings reset(Settings settings) {
    return set(settings, List.of(show(Settings.DEFAULT)));
  }

  public Settings set(Settings old, List<String> values) {
    String value = String.join(", ", values);
    if (!fixedSpellings.isEmpty() && fixedSpellings.stream().noneMatch(value::equalsIgnoreCase)) {
      throw SqlError.unsupported(label + " other than " + fixedSpellings.getFirst());
    }
    return new Settings(
        this == TIMEZONE ? TimeZones.parseSetting(value).getId() : old.timeZone(),
        this == SEARCH_PATH ? List.copyOf(values) : old.searchPath(),
        this == STATEMENT_TIMEOUT ? millis(value) : old.statementTimeoutMillis(),
        this == BATCH_ROWS ? batchRows(value) : old.batchRows());
  }

  private int batchRows(String value) {
    Integer rows = Ints.tryParse(value);
    if (rows == null || rows < 1 || rows > Settings.MAX_BATCH_ROWS) {
      throw invalid(value).hint("It must be between 1 and %d.", Settings.MAX_BATCH_ROWS);
    }
    return rows;
  }

  private long millis(String value) {
    Matcher duration = DURATION.matcher(value.strip());
    if (duration.matches()) {
      String unit = Objects.requireNonNullElse(duration.group(2), "ms");
      long millis = Long.parseLong(duration.group(1)) * requireNonNull(MILLIS_PER_UNIT.get(unit));
      if (millis <= Integer.MAX_VALUE) {
        return millis;
      }
    }
    throw invalid(value).hint("Give a whole number of ms, s, min, h or d, up to 24 days.");
  }

  private static String showDuration(long millis) {
    return MILLIS_PER_UNIT.entrySet().stream()
        .filter(unit -> millis > 0 && millis % unit.getValue() == 0)
        .map(unit -> millis / unit.getValue() + unit.getKey())
        .findFirst()
        .orElse("0");
  }

  private SqlError invalid(String value) {
    return SqlError.of(
        SqlState.INVALID_PARAMETER_VALUE,
        "invalid value for parameter \"%s\": \"%s\"",
        label,
        value);
  }
}
