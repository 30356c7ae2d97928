package skein.app.command;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.app.cluster.LocalCluster;
import skein.app.server.AdministratorPassword;
import skein.app.server.ServerProcess;
import skein.coordinator.CoordinatorOptions;
import skein.coordinator.EmbeddedWarehouse;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.segment.flight.ListenOptions;

@Command(name = "start", description = "Runs a warehouse in one process, in the foreground.")
public final class StartCommand extends Subcommand {
  @Mixin final DataOption data = new DataOption();

  @Option(
      names = "--port",
      paramLabel = "P",
      converter = PortConverter.class,
      description = "For Flight SQL.")
  private int port = DEFAULT_PORT;

  @Mixin final MemoryOption memory = new MemoryOption();
  @Mixin final ListenerOptions listener = new ListenerOptions();

  @Override
  protected void run() throws IOException, InterruptedException {
    if (LocalCluster.existsIn(data.directory())) {
      throw SqlError.of(
          SqlState.OBJECT_IN_USE,
          "%s belongs to a cluster; use \"skein cluster up\"",
          data.directory());
    }
    ListenOptions listen = listener.resolve(port);
    ServerProcess process = ServerProcess.in(data.directory());
    process.serve(out(), start(process, data.directory(), listen));
  }

  /// Starts a warehouse that `process` owns, and tells how to reach it.
  static String start(ServerProcess process, Path directory, ListenOptions listen)
      throws IOException {
    var password = new AdministratorPassword(directory);
    var options =
        new CoordinatorOptions("coordinator-0", listen, password::create, process.memoryBytes());
    int port = process.own(EmbeddedWarehouse.start(directory, options)).port();
    password.saveFor(port);
    return Addresses.describe(listen, port, password);
  }
}
