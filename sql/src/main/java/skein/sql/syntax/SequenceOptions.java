package skein.sql.syntax;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What is said of a sequence when it is made or altered.
///
/// @param values by each option that was written, its number; null after NO and for a bare RESTART
/// @param owner a column's qualified name, or `none`
/// @param name for the sequence of an identity column
public record SequenceOptions(
    Map<Property, @Nullable Long> values,
    @Nullable TypeName type,
    @Nullable Name owner,
    @Nullable Name name) {
  public static final SequenceOptions NONE = new SequenceOptions(Map.of(), null, null, null);

  public enum Property {
    INCREMENT,
    MINVALUE,
    MAXVALUE,
    START,
    RESTART,
    CACHE,
    /// Its number is 1.
    CYCLE
  }
}
