package skein.core.settings;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The characteristics of a transaction.
public record TransactionModes(Isolation isolation, boolean isReadOnly) {
  public static final TransactionModes DEFAULT =
      new TransactionModes(Isolation.READ_COMMITTED, false);

  /// The modes that a statement names. Null leaves one as it is.
  public record Change(@Nullable Isolation isolation, @Nullable Boolean isReadOnly) {
    public static final Change NONE = new Change(null, null);
  }

  public TransactionModes with(Change change) {
    return new TransactionModes(
        Objects.requireNonNullElse(change.isolation(), isolation),
        Objects.requireNonNullElse(change.isReadOnly(), isReadOnly));
  }
}
