package skein.storage.rewrite;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import skein.engine.block.RowGroup;
import skein.storage.part.Committed;
import skein.storage.part.Layout;
import skein.storage.part.Part;
import skein.storage.part.PartFile;

/// Chooses the parts to merge. Small parts are merged with others of about their size, so a row is
/// rewritten only a few times on its way into a large part.
final class MergePolicy {
  private static final int FAN_IN = 4;
  private static final int MAX_SOURCES = 32;
  private static final long SMALL_ROWS = 4L * RowGroup.MAX_ROWS;
  private static final long SMALL_BYTES = 8L << 20;

  /// The rows of a sorted table are merged in memory.
  private static final long MAX_SOURCE_BYTES = FAN_IN * SMALL_BYTES;

  private static final long SHORT_GROUP_ROWS = RowGroup.MAX_ROWS / 4;
  private static final long SHORT_GROUP_BYTES = 2L << 20;

  private MergePolicy() {}

  /// A merge that is worth its cost now; empty if there is none.
  static List<Committed<Part>> due(List<Committed<Part>> parts, UnaryOperator<Layout> layouts) {
    return choose(parts, layouts, FAN_IN, part -> Long.numberOfLeadingZeros(part.rowCount()) / 2);
  }

  /// A step towards as few parts as merges can make; empty if there is none.
  static List<Committed<Part>> thorough(
      List<Committed<Part>> parts, UnaryOperator<Layout> layouts) {
    return choose(parts, layouts, 2, _ -> 0);
  }

  /// @param layouts gives the layout in which a part is written again; only those alike are merged
  private static List<Committed<Part>> choose(
      List<Committed<Part>> parts,
      UnaryOperator<Layout> layouts,
      int minSources,
      ToIntFunction<Part> sizeClass) {
    record Kind(int sizeClass, Layout layout) {}
    var kinds = new HashMap<Kind, List<Committed<Part>>>();
    for (Committed<Part> committed : parts) {
      Part part = committed.rows();
      if (isSmall(part.file())) {
        var kind = new Kind(sizeClass.applyAsInt(part), layouts.apply(part.layout()));
        kinds.computeIfAbsent(kind, _ -> new ArrayList<>()).add(committed);
      }
    }
    return kinds.values().stream()
        .filter(alike -> alike.size() >= minSources)
        .min(Comparator.comparingLong(alike -> alike.getFirst().rows().rowCount()))
        .map(MergePolicy::asManyAsFit)
        .orElseGet(
            () ->
                parts.stream().filter(part -> isFragmented(part.rows().file())).limit(1).toList());
  }

  private static List<Committed<Part>> asManyAsFit(List<Committed<Part>> parts) {
    int count = 0;
    long bytes = 0;
    for (; count < Math.min(parts.size(), MAX_SOURCES); count++) {
      bytes += parts.get(count).rows().file().decodedBytes();
      if (bytes > MAX_SOURCE_BYTES) {
        break;
      }
    }
    return parts.subList(0, count);
  }

  private static boolean isSmall(PartFile part) {
    return part.cold() == null && part.rowCount() < SMALL_ROWS && part.decodedBytes() < SMALL_BYTES;
  }

  /// Whether a writer that was short of memory cut the part into many short row groups.
  private static boolean isFragmented(PartFile part) {
    return part.cold() == null
        && part.groupCount() >= FAN_IN
        && part.rowCount() / part.groupCount() < SHORT_GROUP_ROWS
        && part.decodedBytes() / part.groupCount() < SHORT_GROUP_BYTES;
  }
}
