package skein.engine.function;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a session has been given by sequences, for `currval` and `lastval`.
///
/// @param latest by the id of the sequence
/// @param lastId the sequence of the last `nextval`
public record SequenceValues(Map<Long, Long> latest, @Nullable Long lastId) {
  public static final SequenceValues NONE = new SequenceValues(Map.of(), null);

  /// These values, overridden by those that came after them.
  public SequenceValues then(SequenceValues later) {
    if (later.latest.isEmpty()) {
      return this;
    }
    var all = new HashMap<>(latest);
    all.putAll(later.latest);
    return new SequenceValues(all, later.lastId != null ? later.lastId : lastId);
  }
}
