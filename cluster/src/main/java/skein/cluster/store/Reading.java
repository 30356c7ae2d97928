package skein.cluster.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The answers to some queries as of one revision, each in the order of its keys.
public record Reading(long revision, List<List<Entry>> answers) {
  public List<Entry> all(int query) {
    return answers.get(query);
  }

  public @Nullable Entry single(int query) {
    return all(query).isEmpty() ? null : all(query).getFirst();
  }
}
