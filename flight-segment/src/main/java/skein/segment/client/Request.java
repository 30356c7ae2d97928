package skein.segment.client;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Table;
import skein.core.catalog.TableStatistics;
import skein.core.catalog.Tablespace;
import skein.core.plan.Slice;
import skein.core.plan.SliceMetrics;

/// A call to a segment, and the type of its reply. All but [Run] may be repeated.
public sealed interface Request<R extends Record> {
  Class<R> replyType();

  /// The reply that says nothing but success.
  record Done() {}

  /// A request whose reply is [Done].
  sealed interface Order extends Request<Done> {
    @Override
    default Class<Done> replyType() {
      return Done.class;
    }
  }

  /// Runs the segment's slices of a query.
  ///
  /// @param transaction takes the rows that the slices insert
  record Run(QuerySpec query, List<Slice> slices, @Nullable String transaction)
      implements Request<Ran> {
    @Override
    public Class<Ran> replyType() {
      return Ran.class;
    }
  }

  /// @param writtenTables those of which the transaction now has rows in this segment
  record Ran(List<SliceMetrics> metrics, Set<Long> writtenTables) {}

  /// Makes a transaction's rows durable.
  record Prepare(String transaction) implements Order {}

  record Commit(String transaction, long timestamp) implements Order {}

  record Abort(String transaction) implements Order {}

  /// Moves the rows of tables without partitions to another tier.
  ///
  /// @param target null for the segment's own disk
  record Move(List<Table> leaves, @Nullable Tablespace target) implements Order {}

  /// Removes the data of dropped tables, hot and cold.
  record Collect() implements Order {}

  record Analyze(List<Table> leaves) implements Request<Statistics> {
    @Override
    public Class<Statistics> replyType() {
      return Statistics.class;
    }
  }

  /// @param tables in the order of the request, each over all shards of the segment
  record Statistics(List<TableStatistics> tables) {}

  record ListTables() implements Request<Tables> {
    @Override
    public Class<Tables> replyType() {
      return Tables.class;
    }
  }

  record Tables(List<ShardTable> tables) {}
}
