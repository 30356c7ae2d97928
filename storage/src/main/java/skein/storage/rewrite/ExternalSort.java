package skein.storage.rewrite;

import com.google.common.collect.Lists;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import skein.engine.pipeline.BatchSource;
import skein.engine.sort.MergeSource;
import skein.engine.vector.Batch;
import skein.storage.part.Layout;
import skein.storage.part.Part;
import skein.storage.part.StoredGroup;

/// Writes any number of rows in the order of a layout, across parts. It sorts as many as fit in
/// memory into one part each, and merges those.
final class ExternalSort {
  /// A merge holds one row group of each of its runs.
  private static final int FAN_IN = 16;

  private static final int BATCH_ROWS = 2048;

  private ExternalSort() {}

  static void write(Replacement replacement, Layout layout, Iterator<Batch> rows) {
    List<List<Part>> runs = replacement.write(layout, rows, false).stream().map(List::of).toList();
    while (runs.size() > 1) {
      runs =
          Lists.partition(runs, FAN_IN).stream()
              .map(some -> merge(replacement, layout, some))
              .toList();
    }
  }

  private static List<Part> merge(Replacement replacement, Layout layout, List<List<Part>> runs) {
    if (runs.size() == 1) {
      return runs.getFirst();
    }
    List<BatchSource> sources = runs.stream().map(run -> source(run, layout)).toList();
    BatchSource.Reader merged =
        new MergeSource(sources, layout.types(), layout.order(), BATCH_ROWS).open();
    List<Part> parts =
        replacement.write(
            layout, Stream.generate(merged::next).takeWhile(Objects::nonNull).iterator(), true);
    runs.forEach(replacement::drop);
    return parts;
  }

  private static BatchSource source(List<Part> run, Layout layout) {
    List<StoredGroup> groups =
        run.stream().flatMap(part -> part.uncachedGroups().stream()).toList();
    return BatchSource.of(Lists.transform(groups, group -> group.rows(layout)));
  }
}
