package skein.app.command;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.app.server.AdministratorPassword;
import skein.app.server.ServerProcess;
import skein.cluster.Cluster;
import skein.cluster.store.MetaStore;
import skein.coordinator.Coordinator;
import skein.coordinator.CoordinatorOptions;
import skein.segment.flight.ListenOptions;

@Command(
    name = "coordinator",
    description = "Runs one coordinator of a cluster, in the foreground.")
public final class CoordinatorCommand extends Subcommand {
  @Mixin final EtcdOption etcd = new EtcdOption();
  @Mixin final DataOption data = new DataOption();

  @Option(
      names = "--segments",
      paramLabel = "N",
      description = "Creates the cluster with this many segments, if it does not exist.")
  private @Nullable Integer segments;

  @Option(names = "--name", description = "In skein.nodes. By default it is the address.")
  private @Nullable String name;

  @Mixin final MemoryOption memory = new MemoryOption();
  @Mixin final ListenerOptions listener = new ListenerOptions();

  @Override
  protected void run() throws IOException, InterruptedException {
    checkUsage(segments == null || segments > 0, "--segments must be at least 1");
    ListenOptions listen = listener.resolve(DEFAULT_PORT);
    ServerProcess process = ServerProcess.in(data.directory());
    MetaStore store = process.own(etcd.connect(listener.trustedCertificates()));
    Cluster cluster =
        segments == null
            ? Cluster.open(store)
            : Cluster.create(store, segments, Cluster.defaultShardCount(segments));

    var password = new AdministratorPassword(data.directory());
    String nodeName =
        name == null ? Addresses.of(listen, listen.listen().getPort()).toString() : name;
    var options = new CoordinatorOptions(nodeName, listen, password::create, process.memoryBytes());
    int port = process.own(Coordinator.start(cluster, data.directory(), options)).port();
    password.saveFor(port);
    process.serve(out(), Addresses.describe(listen, port, password));
  }
}
