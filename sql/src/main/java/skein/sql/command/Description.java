package skein.sql.command;

import java.util.List;
import skein.core.type.SqlType;

/// What a statement takes and returns.
///
/// @param fields empty for a statement that returns no rows
public record Description(List<Field> fields, List<SqlType> parameterTypes) {}
