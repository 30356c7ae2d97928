package skein.integration;

import java.io.IOException;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.util.AutoCloseables;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;
import skein.integration.harness.Database;
import skein.integration.harness.Launcher;
import skein.integration.harness.Postgres;
import skein.integration.harness.Scratch;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// Servers for the tests that only send SQL. Each starts when it is first asked for, and stops
/// after the last test.
public final class SharedServers implements AutoCloseable {
  public static final class Resolver extends TypeBasedParameterResolver<SharedServers> {
    @Override
    public SharedServers resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .computeIfAbsent(SharedServers.class);
    }
  }

  private final Scratch scratch = Scratch.under(Scratch.DEFAULT_PARENT);
  private final Map<Integer, Warehouse> warehouses = new HashMap<>();
  private final Map<Warehouse, List<Integer>> coordinatorPorts = new HashMap<>();
  private final AtomicInteger schemas = new AtomicInteger();
  private Postgres postgres;

  SharedServers() throws IOException {}

  /// A cluster has two coordinators. Either kind has the tablespace `cold`.
  public synchronized Warehouse warehouse(int segments) throws Exception {
    if (!warehouses.containsKey(segments)) {
      var launcher = new Launcher(scratch.directory().resolve("segments" + segments));
      Warehouse warehouse =
          segments == Warehouse.ONE_PROCESS
              ? Warehouse.start(launcher, segments, "--memory=2g")
              : Warehouse.start(launcher, segments, "--memory=1g", "--coordinators=2");
      warehouses.put(segments, warehouse);
      coordinatorPorts.put(warehouse, warehouse.coordinatorPorts());
      String location = launcher.home().resolve("cold").toUri().toString();
      Sql.execute(warehouse, "CREATE TABLESPACE cold LOCATION '" + location + "'");
    }
    return warehouses.get(segments);
  }

  public synchronized Postgres postgres() throws Exception {
    if (postgres == null) {
      postgres =
          Postgres.start(
              scratch.directory().resolve("postgres"), "fsync=off", "deadlock_timeout=100ms");
    }
    return postgres;
  }

  /// The name of a schema that no other test uses.
  public String newSchemaName() {
    return "test" + schemas.incrementAndGet();
  }

  /// A test's nth connection, which works in a schema. They take turns among the coordinators.
  public synchronized Connection connect(Database database, String schema, int n) throws Exception {
    Connection connection;
    if (database instanceof Warehouse warehouse) {
      List<Integer> ports = coordinatorPorts.get(warehouse);
      connection = warehouse.connect(ports.get(n % ports.size()));
    } else {
      connection = database.connect();
    }
    Sql.execute(connection, "CREATE SCHEMA IF NOT EXISTS " + schema, "SET search_path = " + schema);
    return connection;
  }

  @Override
  public synchronized void close() throws Exception {
    var servers = new ArrayList<AutoCloseable>(warehouses.values());
    servers.add(postgres);
    servers.add(scratch);
    AutoCloseables.close(servers);
  }
}
