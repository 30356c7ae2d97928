package skein.coordinator.system;

import static skein.core.type.SqlType.BIGINT;
import static skein.core.type.SqlType.TIMESTAMPTZ;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.coordinator.session.Activity;
import skein.coordinator.transaction.Block;
import skein.coordinator.transaction.Blocks;
import skein.core.catalog.Catalog;
import skein.core.catalog.LockMode;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.segment.client.LockInfo;
import skein.segment.dispatch.Dispatcher;

/// The views that show what sessions are doing, and who waits for whom. `transaction_id` joins
/// them.
final class SessionViews {
  /// @param table null if it is gone, or only another transaction knows it
  /// @param blocker one of the transactions that it waits for
  private record Lock(LockInfo info, @Nullable QualifiedName table, @Nullable String blocker) {}

  private SessionViews() {}

  static ViewDefinition<Activity.Running> queries(Activity activity) {
    return ViewDefinition.of("queries", _ -> activity.running())
        .number("query_id", BIGINT, Activity.Running::id)
        .number("session_id", BIGINT, query -> query.session().id())
        .text("transaction_id", Activity.Running::transaction)
        .text("user_name", query -> query.session().user())
        .number("started_at", TIMESTAMPTZ, Activity.Running::startMicros)
        .text("query", Activity.Running::text);
  }

  static ViewDefinition<Block> transactions(Blocks blocks) {
    return ViewDefinition.of("transactions", _ -> blocks.list())
        .text("transaction_id", block -> block.transaction().name())
        .number("session_id", BIGINT, block -> block.session().id())
        .text("user_name", block -> block.session().user())
        .number("started_at", TIMESTAMPTZ, block -> block.transaction().startMicros())
        .text("isolation_level", block -> block.modes().isolation().sqlName())
        .text("state", SessionViews::state);
  }

  private static String state(Block block) {
    if (block.hasFailed()) {
      return "failed";
    }
    return block.isIdle() ? "idle" : "active";
  }

  static ViewDefinition<?> locks(Dispatcher dispatcher) {
    return ViewDefinition.of(
            "locks", snapshot -> locks(snapshot.catalog(), dispatcher.locks(snapshot)))
        .id("segment_id", lock -> lock.info().segment())
        .text("transaction_id", lock -> lock.info().transaction())
        .text("schema_name", lock -> lock.table() == null ? null : lock.table().schema())
        .text("table_name", lock -> lock.table() == null ? null : lock.table().name())
        .text("mode", lock -> mode(lock.info().mode()))
        .flag("granted", lock -> lock.info().granted())
        .text("blocked_by", Lock::blocker);
  }

  private static String mode(@Nullable LockMode mode) {
    return mode == null ? "ROW" : mode.name().replace('_', ' ');
  }

  private static List<Lock> locks(Catalog catalog, List<LockInfo> infos) {
    var locks = new ArrayList<Lock>();
    for (LockInfo info : infos) {
      Relation table = catalog.relation(info.tableId());
      QualifiedName name = table == null ? null : table.name();
      if (info.blockers().isEmpty()) {
        locks.add(new Lock(info, name, null));
      }
      info.blockers().forEach(blocker -> locks.add(new Lock(info, name, blocker)));
    }
    return locks;
  }
}
