package skein.storage;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Which writes a read sees: those committed at or before `snapshot`, and those that `transaction`
/// made in commands before `command`.
///
/// @param isCommitted asked, with no lock held, whether a prepared transaction that matters to the
///   read was committed at or before `snapshot`
public record Visibility(
    long snapshot, @Nullable String transaction, int command, Predicate<String> isCommitted) {
  /// For a reader that has written nothing.
  public static Visibility at(long snapshot, Predicate<String> isCommitted) {
    return new Visibility(snapshot, null, 0, isCommitted);
  }
}
