package skein.engine.function;

import org.jspecify.annotations.Nullable;
import skein.core.catalog.PartitionBound;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;

/// What plans call to enforce constraints and the bounds of partitions.
public final class ConstraintFunctions {
  /// Its arguments are whether the constraint holds, its name and the table's.
  public static final String CHECK = "enforce_check(boolean,text,text)";

  /// Its arguments are whether the column has a value, its name and the table's.
  public static final String NOT_NULL = "enforce_not_null(boolean,text,text)";

  private ConstraintFunctions() {}

  @SqlFunction("enforce_check(boolean, text, text) -> boolean")
  public static boolean check(boolean holds, Bytes constraint, Bytes table) {
    if (!holds) {
      throw SqlError.of(
          SqlState.CHECK_VIOLATION,
          "new row for relation \"%s\" violates check constraint \"%s\"",
          table,
          constraint);
    }
    return true;
  }

  @SqlFunction("enforce_not_null(boolean, text, text) -> boolean")
  public static boolean notNull(boolean hasValue, Bytes column, Bytes table) {
    if (!hasValue) {
      throw nullValue(column.toString(), table.toString());
    }
    return true;
  }

  /// The type of a partition key.
  public static final class KeyKind implements CallState {
    private final TypeKind kind;

    public KeyKind(CallSite site) {
      kind = site.argumentTypes().getFirst().kind();
    }
  }

  /// Whether a key belongs to the hash partition with this modulus and remainder.
  @SqlFunction(value = "in_hash_partition(any, integer, integer) -> boolean", acceptsNulls = true)
  public static boolean inHashPartition(
      KeyKind type, @Nullable Datum key, @Nullable Datum modulus, @Nullable Datum remainder) {
    if (modulus == null
        || remainder == null
        || remainder.asLong() < 0
        || remainder.asLong() >= modulus.asLong()) {
      throw Errors.invalidParameter("remainder for hash partition must be less than modulus");
    }
    return new PartitionBound.Hashed((int) modulus.asLong(), (int) remainder.asLong())
        .takes(type.kind, key);
  }

  public static SqlError nullValue(String column, String table) {
    return SqlError.of(
        SqlState.NOT_NULL_VIOLATION,
        "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
        column,
        table);
  }
}
