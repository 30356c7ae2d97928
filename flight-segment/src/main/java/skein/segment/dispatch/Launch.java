package skein.segment.dispatch;

import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;

/// A run of a plan that is about to start.
record Launch(
    Execution execution, Layout layout, Footprint footprint, @Nullable ShortAnswer shortAnswer) {

  static Launch of(Execution execution) {
    Catalog catalog = execution.snapshot().catalog();
    Layout layout = Layout.of(execution.plan(), execution.snapshot().shardMap());
    ShortAnswer answer =
        execution.measured() ? null : ShortAnswer.of(execution.plan(), catalog).orElse(null);
    if (answer != null) {
      layout.keepRowsOf(answer.sliceId());
    }
    return new Launch(execution, layout, Footprint.of(layout, catalog), answer);
  }
}
