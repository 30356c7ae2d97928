package skein.engine.function;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.value.Datum;

/// What is known about one call of a function before its first row.
///
/// @param constants for each argument, its value if that is a constant other than NULL
/// @param nowMicros the value of `now()`
public record CallSite(
    List<SqlType> argumentTypes,
    List<@Nullable Datum> constants,
    SqlType resultType,
    ZoneId zone,
    long nowMicros,
    SequenceAccess sequences,
    NestedKernels kernels) {}
