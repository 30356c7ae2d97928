package skein.sql.settings;

import com.google.common.base.Ascii;
import java.util.List;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;
import skein.sql.command.Command;
import skein.sql.syntax.Name;

/// What SET changes and SHOW shows.
public sealed interface Variable permits Setting, Variable.Custom {
  static Variable named(Name name) {
    String text = Ascii.toLowerCase(name.toString());
    return text.contains(".") ? new Custom(text) : Setting.named(name);
  }

  String label();

  String show(Settings settings);

  /// @param written empty for the default
  Command assign(List<String> written, boolean isLocal);

  /// A name with a dot, which any application may invent. It exists from its first SET on.
  record Custom(String label) implements Variable {
    /// Settings travel with every query.
    private static final int MAX_LENGTH = 16_384;

    @Override
    public String show(Settings settings) {
      String value = settings.texts().get(label);
      if (value == null) {
        throw SqlError.of(
            SqlState.UNDEFINED_OBJECT, "unrecognized configuration parameter \"%s\"", label);
      }
      return value;
    }

    @Override
    public Command assign(List<String> written, boolean isLocal) {
      if (written.size() > 1) {
        throw SqlError.of(
            SqlState.INVALID_PARAMETER_VALUE, "SET %s takes only one argument", label);
      }
      String value = String.join("", written);
      if (label.length() + value.length() > MAX_LENGTH) {
        throw SqlError.of(
            SqlState.PROGRAM_LIMIT_EXCEEDED, "a setting cannot exceed %d characters", MAX_LENGTH);
      }
      return new Command.Configure(old -> old.edit(copy -> copy.texts.put(label, value)), isLocal);
    }
  }
}
