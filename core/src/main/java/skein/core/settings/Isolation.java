package skein.core.settings;

import java.util.Locale;

/// The isolation levels, from weakest to strongest.
public enum Isolation {
  /// Behaves as [#READ_COMMITTED].
  READ_UNCOMMITTED,
  READ_COMMITTED,
  REPEATABLE_READ,
  SERIALIZABLE;

  /// Whether all statements of a transaction read the snapshot of its first.
  public boolean keepsSnapshot() {
    return this == REPEATABLE_READ || this == SERIALIZABLE;
  }

  /// As SHOW prints it.
  public String sqlName() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
