package skein.sql.settings;

import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.engine.text.ValueText;
import skein.sql.syntax.Option;

/// Reads options that are on or off.
public final class Switches {
  private Switches() {}

  /// An option without a value is on.
  public static boolean isOn(Option option) {
    String value = option.value();
    Boolean isOn = value == null ? Boolean.TRUE : parse(value);
    if (isOn == null) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "%s requires a Boolean value", option.name())
          .at(option.at());
    }
    return isOn;
  }

  /// Null if `value` is no spelling of a boolean.
  static @Nullable Boolean parse(String value) {
    try {
      return ValueText.parse(SqlType.BOOLEAN, value, ZoneOffset.UTC).asBoolean();
    } catch (SqlError _) {
      return null;
    }
  }
}
