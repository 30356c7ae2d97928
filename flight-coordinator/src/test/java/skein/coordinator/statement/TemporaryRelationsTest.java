package skein.coordinator.statement;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.cluster.Cluster;
import skein.cluster.CoordinatorNode;
import skein.cluster.Snapshot;
import skein.cluster.catalog.CatalogEdit;
import skein.cluster.store.MetaStore;
import skein.cluster.store.SqliteMetaStore;
import skein.coordinator.session.Logins;
import skein.coordinator.session.PasswordVerifier;
import skein.coordinator.session.Roles;
import skein.coordinator.session.Session;
import skein.core.catalog.Compression;
import skein.core.catalog.Distribution;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.engine.memory.MemoryBudget;
import skein.segment.dispatch.Dispatcher;
import skein.segment.dispatch.Transaction;

/// Two coordinators without segments, which definitions do not need.
class TemporaryRelationsTest {
  private final Logins logins = new Logins(PasswordVerifier.of("secret"));

  private final class Peer implements AutoCloseable {
    final CoordinatorNode node;
    final Dispatcher dispatcher;
    final TemporaryRelations temporaries;

    Peer(Cluster cluster, String name) {
      node = CoordinatorNode.join(cluster, name, "");
      dispatcher =
          new Dispatcher(
              node,
              segment -> {
                throw new AssertionError(segment + " was called");
              },
              new MemoryBudget(0));
      temporaries = new TemporaryRelations(node, dispatcher, name);
    }

    void createTable(String name) {
      Session session = logins.logIn(Roles.ADMINISTRATOR, "secret");
      temporaries.giveSchema(session);
      var table =
          new Table(
              node.newId(),
              new QualifiedName(session.temporarySchema(), name),
              List.of(),
              new Distribution.Replicated(),
              null,
              null,
              List.of(),
              Compression.LOW,
              null);
      try (Transaction transaction = dispatcher.begin()) {
        transaction.commit(_ -> CatalogEdit.NONE.putting(List.of(), List.of(table), List.of()));
      }
    }

    List<String> afterSweep() {
      temporaries.sweep();
      try (Snapshot snapshot = node.snapshot()) {
        return snapshot.catalog().relations().stream().map(each -> each.name().name()).toList();
      }
    }

    @Override
    public void close() {
      temporaries.close();
      dispatcher.close();
      node.close();
    }
  }

  @Test
  void aPeerDropsThoseOfACoordinatorThatStaysDown(@TempDir Path directory) {
    try (MetaStore store = SqliteMetaStore.open(directory.resolve("meta.db"));
        var survivor = new Peer(Cluster.create(store, 1, 1), "survivor")) {
      survivor.createTable("mine");
      try (var other = new Peer(Cluster.open(store), "other")) {
        other.createTable("theirs");
        survivor.temporaries.sweep();
        assertThat(survivor.afterSweep()).containsExactlyInAnyOrder("mine", "theirs");
      }
      assertThat(survivor.afterSweep()).containsExactlyInAnyOrder("mine", "theirs");
      assertThat(survivor.afterSweep()).containsExactly("mine");
    }
  }
}
