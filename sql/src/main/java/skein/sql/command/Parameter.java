package skein.sql.command;

import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// A value that a client bound, in the type in which it was sent. It is cast to the type that was
/// inferred for its placeholder.
public record Parameter(@Nullable Datum value, SqlType type) {}
