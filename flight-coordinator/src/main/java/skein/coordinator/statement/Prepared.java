package skein.coordinator.statement;

import java.util.List;
import skein.core.type.SqlType;
import skein.sql.ParsedStatement;
import skein.sql.command.Description;
import skein.sql.command.Field;

/// A parsed statement, with what the client was told that it takes and returns.
///
/// @param sql may hold secrets
public record Prepared(String sql, ParsedStatement parsed, Description description) {
  public List<Field> fields() {
    return description.fields();
  }

  public List<SqlType> parameterTypes() {
    return description.parameterTypes();
  }

  public boolean returnsRows() {
    return !fields().isEmpty();
  }

  @Override
  public String toString() {
    return parsed.displayText();
  }
}
