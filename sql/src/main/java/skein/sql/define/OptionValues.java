package skein.sql.define;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Joiner;
import com.google.common.primitives.Ints;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.engine.text.ValueText;
import skein.sql.syntax.Option;
import skein.sql.syntax.Spelling;

/// A list of options, each known and given once, whose values are read in lower case.
final class OptionValues {
  private final Map<String, Option> byName = new HashMap<>();

  /// @param unsupported the names that only other systems take
  OptionValues(List<Option> options, List<String> known, Pattern unsupported) {
    for (Option option : options) {
      String name = option.name();
      if (unsupported.matcher(name).matches()) {
        throw SqlError.unsupported("the storage option " + name).at(option.at());
      }
      if (!known.contains(name)) {
        throw Spelling.suggest(
            SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "unrecognized parameter \"%s\"", name)
                .at(option.at()),
            name,
            known.stream());
      }
      if (byName.put(name, option) != null) {
        throw invalid(name, "is specified more than once");
      }
    }
  }

  boolean has(String name) {
    return byName.containsKey(name);
  }

  /// The value of an option that was given.
  String text(String name) {
    return Ascii.toLowerCase(requireNonNullElse(requireNonNull(byName.get(name)).value(), "true"));
  }

  boolean isOn(String name) {
    try {
      return ValueText.parse(SqlType.BOOLEAN, text(name), ZoneOffset.UTC).asBoolean();
    } catch (SqlError _) {
      throw invalid(name, "must be true or false");
    }
  }

  int integer(String name, int max) {
    Integer value = Ints.tryParse(text(name));
    if (value == null || value < 0 || value > max) {
      throw invalid(name, "must be between 0 and " + max);
    }
    return value;
  }

  <E extends Enum<E>> E choice(String name, Class<E> choices) {
    return Enums.getIfPresent(choices, Ascii.toUpperCase(text(name)))
        .toJavaUtil()
        .orElseThrow(
            () ->
                invalid(
                    name,
                    "must be one of "
                        + Ascii.toLowerCase(Joiner.on(", ").join(choices.getEnumConstants()))));
  }

  SqlError invalid(String name, String complaint) {
    return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "parameter \"%s\" %s", name, complaint)
        .at(requireNonNull(byName.get(name)).at());
  }
}
