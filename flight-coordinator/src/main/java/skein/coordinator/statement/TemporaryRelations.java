package skein.coordinator.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import skein.cluster.CoordinatorNode;
import skein.cluster.Node;
import skein.cluster.Periodic;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.coordinator.session.Session;
import skein.core.catalog.Catalog;
import skein.core.catalog.CatalogEntry;
import skein.core.catalog.Comment;
import skein.core.catalog.SchemaMember;
import skein.segment.dispatch.Dispatcher;
import skein.segment.dispatch.Transaction;
import skein.sql.command.CatalogChange;

/// Ends the life of temporary relations. They are in the catalog like any other, in a schema whose
/// name tells their coordinator and their session, so those of a dead coordinator can be found.
final class TemporaryRelations implements AutoCloseable {
  private static final Duration SWEEP_PAUSE = Duration.ofSeconds(30);

  private final CoordinatorNode node;
  private final Dispatcher dispatcher;
  private final String ownPrefix;

  /// Session ids start over with the process.
  private final String incarnation = Long.toString(System.currentTimeMillis(), Character.MAX_RADIX);

  private final Set<String> inUse = ConcurrentHashMap.newKeySet();
  private final Periodic sweeper;

  /// The schemas of peers that were down at the last sweep. A peer may be back by the next.
  private Set<String> suspects = Set.of();

  TemporaryRelations(CoordinatorNode node, Dispatcher dispatcher, String coordinatorName) {
    this.node = node;
    this.dispatcher = dispatcher;
    ownPrefix = prefix(coordinatorName);
    drop(this::hasEnded);
    sweeper = new Periodic("skein-temporaries", SWEEP_PAUSE, this::sweep);
  }

  private static String prefix(String coordinatorName) {
    long hash = Hashing.farmHashFingerprint64().hashString(coordinatorName, UTF_8).asLong();
    return Catalog.TEMPORARY + "_" + Long.toUnsignedString(hash, Character.MAX_RADIX) + "_";
  }

  /// Whether `change` creates a temporary relation for a session that has no schema for them yet.
  static boolean lacksSchema(CatalogChange change) {
    return change.put().entries().stream()
        .anyMatch(
            entry ->
                entry instanceof SchemaMember member
                    && member.name().schema().equals(Catalog.TEMPORARY));
  }

  void giveSchema(Session session) {
    String schema = ownPrefix + incarnation + "_" + session.id();
    inUse.add(schema);
    session.useTemporarySchema(schema);
    // The session may have ended, and found no schema to give up.
    if (session.hasEnded()) {
      inUse.remove(schema);
    }
  }

  /// If this fails, a later sweep drops them.
  void dropAll(Session session) {
    String schema = session.temporarySchema();
    if (schema != null && inUse.remove(schema)) {
      drop(schema::equals);
    }
  }

  private boolean hasEnded(String schema) {
    return schema.startsWith(ownPrefix) && !inUse.contains(schema);
  }

  /// Drops those of sessions that have ended, and of peers that were down at the last sweep too.
  synchronized void sweep() {
    var abandoned = new HashSet<String>();
    try (Snapshot snapshot = node.snapshot()) {
      temporary(snapshot.catalog()).forEach(relation -> abandoned.add(relation.name().schema()));
    }
    if (!abandoned.isEmpty()) {
      abandoned.removeIf(schema -> schema.startsWith(ownPrefix));
      for (Node peer : node.cluster().nodes()) {
        if (peer.role() == Node.Role.COORDINATOR) {
          String prefix = prefix(peer.name());
          abandoned.removeIf(schema -> schema.startsWith(prefix));
        }
      }
      Set<String> confirmed = Sets.intersection(abandoned, suspects);
      drop(schema -> hasEnded(schema) || confirmed.contains(schema));
    }
    suspects = abandoned;
  }

  private void drop(Predicate<String> schemas) {
    // A commit starts from the newest catalog that this coordinator has read.
    try (Snapshot _ = node.snapshot();
        Transaction transaction = dispatcher.begin()) {
      transaction.commit(
          latest -> CatalogEdit.NONE.dropping(List.of(), within(schemas, latest), List.of()));
    }
  }

  /// All that is in some temporary schemas, and the comments on it.
  private static List<CatalogEntry> within(Predicate<String> schemas, Catalog catalog) {
    Set<Long> ids =
        temporary(catalog)
            .filter(member -> schemas.test(member.name().schema()))
            .map(SchemaMember::id)
            .collect(Collectors.toSet());
    return catalog.entries().stream()
        .filter(
            entry ->
                ids.contains(
                    entry instanceof Comment comment ? comment.subject().memberId() : entry.id()))
        .toList();
  }

  private static Stream<SchemaMember> temporary(Catalog catalog) {
    return Streams.stream(Iterables.filter(catalog.entries(), SchemaMember.class))
        .filter(member -> Catalog.isTemporary(member.name().schema()));
  }

  @Override
  public void close() {
    sweeper.close();
  }
}
