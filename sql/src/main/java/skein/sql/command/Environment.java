package skein.sql.command;

import java.util.List;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import skein.core.catalog.Catalog;
import skein.core.catalog.TableStatistics;
import skein.core.settings.Settings;
import skein.sql.varying.Varying;

/// Everything besides its text that decides what a statement means and how it is best run.
///
/// @param statistics by the id of a table that holds rows
/// @param newIds gives ids for new relations; describing a statement takes none
/// @param now the value of `now()`, in microseconds
public record Environment(
    Catalog catalog,
    Settings settings,
    List<SystemView> systemViews,
    LongFunction<TableStatistics> statistics,
    int segmentCount,
    int shardCount,
    LongSupplier newIds,
    Varying<Long> now) {
  public Environment(
      Catalog catalog,
      Settings settings,
      List<SystemView> systemViews,
      LongFunction<TableStatistics> statistics,
      int segmentCount,
      int shardCount,
      LongSupplier newIds,
      long nowMicros) {
    this(
        catalog,
        settings,
        systemViews,
        statistics,
        segmentCount,
        shardCount,
        newIds,
        Varying.fixed(nowMicros));
  }

  public long nowMicros() {
    return now.value();
  }

  public Environment at(Varying<Long> time) {
    return new Environment(
        catalog, settings, systemViews, statistics, segmentCount, shardCount, newIds, time);
  }

  public Environment withCatalog(Catalog other) {
    return new Environment(
        other, settings, systemViews, statistics, segmentCount, shardCount, newIds, now);
  }
}
