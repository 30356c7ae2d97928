package skein.coordinator.system;

import static java.util.Objects.requireNonNull;
import static skein.core.type.SqlType.BIGINT;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.cluster.Cluster;
import skein.cluster.Node;
import skein.cluster.ShardMap;
import skein.cluster.Snapshot;
import skein.coordinator.session.Activity;
import skein.coordinator.transaction.Blocks;
import skein.core.catalog.QualifiedName;
import skein.engine.vector.Batch;
import skein.segment.client.ShardTable;
import skein.segment.dispatch.Dispatcher;
import skein.sql.command.SystemView;
import skein.storage.PartInfo;
import skein.storage.part.ColdObject;

/// The system views. They name the tables of a statement's snapshot, but show the present state of
/// nodes and storage.
public final class SystemViews {
  public static final String SCHEMA = "skein";

  private record Part(Partition partition, ShardTable share, PartInfo info) {}

  private final Dispatcher dispatcher;
  private final Map<QualifiedName, ViewDefinition<?>> definitions;
  private final List<SystemView> declarations;

  public SystemViews(Cluster cluster, Dispatcher dispatcher, Activity activity, Blocks blocks) {
    this.dispatcher = dispatcher;
    var all = new ArrayList<ViewDefinition<?>>();
    Collections.addAll(
        all,
        nodes(cluster),
        shards(),
        partitions(this::partitionsOf),
        parts(this::partsOf),
        SessionViews.queries(activity),
        SessionViews.transactions(blocks),
        SessionViews.locks(dispatcher),
        ObjectViews.materializedViews(),
        ObjectViews.comments());
    all.addAll(InformationSchema.views(this::declarations));
    all.addAll(ConstraintViews.views());
    all.addAll(RoutineViews.views());
    definitions = Maps.uniqueIndex(all, ViewDefinition::name);
    declarations = all.stream().map(ViewDefinition::declaration).toList();
  }

  public List<SystemView> declarations() {
    return declarations;
  }

  /// @param view the name of one of the [#declarations]
  public Batch rows(QualifiedName view, Snapshot snapshot) {
    return requireNonNull(definitions.get(view)).rows(snapshot);
  }

  private static ViewDefinition<Node> nodes(Cluster cluster) {
    return ViewDefinition.of("nodes", _ -> cluster.nodes())
        .text("role", node -> node.role().name().toLowerCase(Locale.ROOT))
        .id("segment_id", Node::id)
        .text("name", Node::name)
        .text("address", Node::address)
        .number("pid", BIGINT, Node::pid)
        .text("state", node -> node.up() ? "up" : "down");
  }

  private static ViewDefinition<ShardMap.Shard> shards() {
    return ViewDefinition.of("shards", snapshot -> snapshot.shardMap().shards())
        .id("shard", ShardMap.Shard::id)
        .id("primary_segment", ShardMap.Shard::primary)
        .number("epoch", BIGINT, ShardMap.Shard::epoch);
  }

  private static ViewDefinition<Partition> partitions(Function<Snapshot, List<Partition>> items) {
    return named(ViewDefinition.of("partitions", items), partition -> partition)
        .text("tablespace", Partition::tablespace)
        .text("tier", Partition::tier)
        .number("row_count", BIGINT, Partition::rowCount)
        .number("local_bytes", BIGINT, Partition::localBytes)
        .number("cold_bytes", BIGINT, Partition::coldBytes)
        .number("stash_rows", BIGINT, Partition::stashRows)
        .number("deleted_rows", BIGINT, Partition::deletedRows);
  }

  private static ViewDefinition<Part> parts(Function<Snapshot, List<Part>> items) {
    return named(ViewDefinition.of("parts", items), Part::partition)
        .id("segment_id", part -> part.share().segment())
        .id("shard", part -> part.share().shard())
        .number("part_id", BIGINT, part -> part.info().id())
        .text("tier", part -> part.info().cold() == null ? "hot" : "cold")
        .number("row_count", BIGINT, part -> part.info().rowCount())
        .number("row_groups", BIGINT, part -> part.info().rowGroupCount())
        .number("local_bytes", BIGINT, part -> part.info().localBytes())
        .number("cold_bytes", BIGINT, part -> part.info().coldBytes())
        .text("location", part -> location(part.info().cold()));
  }

  /// Adds the columns that name a partition.
  private static <T> ViewDefinition<T> named(
      ViewDefinition<T> view, Function<T, Partition> partition) {
    return view.text("schema_name", item -> partition.apply(item).root().name().schema())
        .text("table_name", item -> partition.apply(item).root().name().name())
        .text("partition_name", item -> partition.apply(item).leaf().name().name());
  }

  private static @Nullable String location(@Nullable ColdObject object) {
    return object == null ? null : object.location();
  }

  private List<Partition> partitionsOf(Snapshot snapshot) {
    return Partition.all(snapshot.catalog(), dispatcher.tables(snapshot));
  }

  private List<Part> partsOf(Snapshot snapshot) {
    var parts = new ArrayList<Part>();
    for (Partition partition : partitionsOf(snapshot)) {
      for (ShardTable share : partition.shares()) {
        share.table().parts().forEach(info -> parts.add(new Part(partition, share, info)));
      }
    }
    return parts;
  }
}
