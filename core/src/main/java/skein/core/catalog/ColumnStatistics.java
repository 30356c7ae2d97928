package skein.core.catalog;

import org.jspecify.annotations.Nullable;
import skein.core.value.Datum;

/// Hints for the planner about one column.
///
/// @param min null if unknown, or if all values are NULL
/// @param distinctSketch a sketch of the distinct values, which merges with those of other shards
///   and partitions
public record ColumnStatistics(
    long nullCount, @Nullable Datum min, @Nullable Datum max, byte[] distinctSketch) {}
