package skein.core.catalog;

import java.util.List;

/// How a table's rows are spread over the segments.
public sealed interface Distribution {
  record Hashed(List<Integer> columnIds) implements Distribution {}

  record Randomly() implements Distribution {}

  record Replicated() implements Distribution {}
}
