package skein.sql.command;

import skein.core.type.SqlType;

/// A column of a result, a system view or an upload.
public record Field(String name, SqlType type) {}
