package skein.core.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;
import skein.core.value.Datum;

/// The values of the partition key that a partition takes.
public sealed interface PartitionBound {
  /// From `from`, included, up to `to`, excluded. Null stands for MINVALUE and MAXVALUE.
  record Range(@Nullable Datum from, @Nullable Datum to) implements PartitionBound {}

  record Listed(List<Datum> values, boolean takesNull) implements PartitionBound {}

  /// The keys whose [PartitionHash] leaves `remainder`. Siblings may have different moduli.
  record Hashed(int modulus, int remainder) implements PartitionBound {
    public boolean takes(TypeKind kind, @Nullable Datum key) {
      return PartitionHash.of(kind, key) % modulus == remainder;
    }
  }

  /// Whatever no sibling takes.
  record Default() implements PartitionBound {}
}
