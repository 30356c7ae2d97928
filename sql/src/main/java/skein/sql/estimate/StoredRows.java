package skein.sql.estimate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayList;
import java.util.List;
import skein.core.catalog.Column;
import skein.core.catalog.ColumnStatistics;
import skein.core.catalog.TableStatistics;
import skein.core.type.SqlType;
import skein.engine.hash.DistinctSketch;
import skein.engine.hash.StatisticsMerge;

/// The statistics of the partitions that a scan reads.
record StoredRows(List<TableStatistics> partitions) {
  /// A distinct count this close to the most that is possible is taken to be that.
  private static final double SKETCH_TOLERANCE = 0.93;

  private record Key(List<ColumnStatistics> parts, SqlType type) {}

  private record Summary(long nulls, double distinct, double min, double max) {}

  /// Merging and reading sketches would otherwise be a good part of planning.
  private static final Cache<Key, Summary> SUMMARIES =
      Caffeine.newBuilder().maximumSize(2_000).executor(Runnable::run).build();

  double rows() {
    long rows = 0;
    for (TableStatistics partition : partitions) {
      rows += partition.rowCount();
    }
    return (double) Math.max(rows, 1);
  }

  Profile profile(Column column) {
    var known = new ArrayList<ColumnStatistics>();
    for (TableStatistics partition : partitions) {
      ColumnStatistics statistics = partition.columns().get(column.id());
      if (statistics != null) {
        known.add(statistics);
      }
    }
    double rows = rows();
    if (known.isEmpty()) {
      return Profile.of(column.equals(Column.SEGMENT_ID) ? 1 : rows);
    }
    Summary summary =
        SUMMARIES.get(new Key(known, column.type()), key -> summarize(key.parts(), key.type()));
    double most = rows - (double) summary.nulls();
    if (column.type().kind().isInteger() && summary.max() >= summary.min()) {
      most = Math.min(most, summary.max() - summary.min() + 1);
    }
    double distinct = summary.distinct() > most * SKETCH_TOLERANCE ? most : summary.distinct();
    return new Profile(
        distinct,
        distinct,
        Math.min((double) summary.nulls() / rows, 1),
        summary.min(),
        summary.max());
  }

  private static Summary summarize(List<ColumnStatistics> parts, SqlType type) {
    ColumnStatistics whole =
        parts.stream().reduce((a, b) -> StatisticsMerge.merge(type, a, b)).orElseThrow();
    return new Summary(
        whole.nullCount(),
        Math.rint(DistinctSketch.of(whole.distinctSketch()).estimate()),
        Profile.position(whole.min(), type),
        Profile.position(whole.max(), type));
  }
}
