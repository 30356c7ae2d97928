package skein.sql.command;

import java.util.List;
import skein.core.type.SqlType;

/// What a statement takes and returns.
///
/// @param fields empty for a statement that returns no rows
/// @param warnings of hints that do not apply
public record Description(
    List<Field> fields, List<SqlType> parameterTypes, List<String> warnings) {}
