package skein.sql.command;

import java.util.List;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import skein.core.catalog.Catalog;
import skein.core.catalog.TableStatistics;
import skein.core.settings.Settings;

/// Everything besides its text that decides what a statement means and how it is best run.
///
/// @param statistics by the id of a table that holds rows
/// @param newIds gives ids for new relations; describing a statement takes none
/// @param nowMicros the value of `now()`
public record Environment(
    Catalog catalog,
    Settings settings,
    List<SystemView> systemViews,
    LongFunction<TableStatistics> statistics,
    int segmentCount,
    int shardCount,
    LongSupplier newIds,
    long nowMicros) {
  public Environment withCatalog(Catalog other) {
    return new Environment(
        other, settings, systemViews, statistics, segmentCount, shardCount, newIds, nowMicros);
  }
}
