package skein.coordinator;

import java.nio.file.Path;
import skein.cluster.Cluster;
import skein.cluster.CoordinatorNode;
import skein.cluster.catalog.Jars;
import skein.coordinator.flight.FlightDoor;
import skein.coordinator.session.Logins;
import skein.coordinator.session.Roles;
import skein.coordinator.statement.Statements;
import skein.engine.jar.LoadedJars;
import skein.engine.memory.MemoryBudget;
import skein.segment.client.SegmentClients;
import skein.segment.dispatch.Dispatcher;
import skein.segment.flight.FlightSegmentClients;
import skein.segment.flight.Tls;

/// A running coordinator. It keeps nothing on disk.
public final class Coordinator implements AutoCloseable {
  private final Parts parts;
  private final int port;

  /// Adds what it starts to `parts`, and stops all of them when it is closed.
  Coordinator(
      Parts parts,
      Cluster cluster,
      CoordinatorOptions options,
      SegmentClients segments,
      MemoryBudget queryMemory) {
    this.parts = parts;
    var logins = new Logins(Roles.administrator(cluster.store(), options.firstPassword()));
    FlightDoor door = parts.add(new FlightDoor(options.listen(), logins));
    CoordinatorNode node = parts.add(CoordinatorNode.join(cluster, options.name(), door.address()));
    AutoCloseable _ =
        parts.<AutoCloseable>add(LoadedJars.takeFrom(new Jars(cluster.store())::get)::run);
    Dispatcher dispatcher = parts.add(new Dispatcher(node, segments, queryMemory));
    door.serve(parts.add(new Statements(options.name(), node, dispatcher, queryMemory)));
    port = door.port();
  }

  /// Joins a cluster whose segments it reaches over Flight, and returns when clients can connect.
  ///
  /// @param spillDirectory for the rows of its own slices that outgrow memory
  public static Coordinator start(
      Cluster cluster, Path spillDirectory, CoordinatorOptions options) {
    Tls tls = options.listen().tls();
    Path trusted = tls == null ? null : tls.trustedCertificates();
    // The other half is for plans, parameters and batches in flight.
    var queryMemory = new MemoryBudget(options.memoryBytes() / 2, spillDirectory);
    return Parts.assemble(
        parts -> {
          SegmentClients segments = parts.add(new FlightSegmentClients(cluster, trusted));
          return new Coordinator(parts, cluster, options, segments, queryMemory);
        });
  }

  /// The port of Flight SQL.
  public int port() {
    return port;
  }

  /// Cancels the running statements, and waits until they have committed or rolled back.
  @Override
  public void close() {
    parts.close();
  }
}
