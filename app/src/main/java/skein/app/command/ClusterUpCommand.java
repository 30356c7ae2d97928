package skein.app.command;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.app.cluster.Layout;
import skein.app.cluster.LocalCluster;
import skein.app.server.ServerProcess;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

@Command(
    name = "up",
    description = {
      "Starts a cluster and returns when it is ready.",
      "Run again, it restarts the processes that are down, and needs only --data."
    })
final class ClusterUpCommand extends Subcommand {
  @Mixin final DataOption data = new DataOption();

  @Option(
      names = "--port",
      paramLabel = "P",
      converter = PortConverter.class,
      description = "For Flight SQL; 7350 by default. The cluster uses ports from P to P+199.")
  private @Nullable Integer port;

  @Option(names = "--segments", paramLabel = "N", description = "Needed the first time.")
  private @Nullable Integer segments;

  @Option(
      names = "--coordinators",
      paramLabel = "M",
      description = "One by default. Coordinator k, counted from 0, listens on P+10k.")
  private @Nullable Integer coordinators;

  @Option(names = "--mirrors", paramLabel = "0", description = "Mirrors are not supported yet.")
  private @Nullable Integer mirrors;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "Caps each process, as in 4g. By default they share half of the machine.")
  private @Nullable String memory;

  @Override
  protected void run() throws IOException, InterruptedException {
    if (mirrors != null && mirrors != 0) {
      throw SqlError.of(
          SqlState.FEATURE_NOT_SUPPORTED, "mirrors are not supported yet; use --mirrors 0");
    }
    LocalCluster cluster = LocalCluster.existsIn(data.directory()) ? reopen() : create();
    if (mirrors == null && cluster.layout().segments() > 1) {
      err().println("Mirrors are not supported yet: each shard has one copy.");
    }
    cluster.up(memory, member -> err().println("Starting " + member.name()));
    var address = HostAndPort.fromParts(LocalCluster.HOST, cluster.layout().port());
    out().println(ServerProcess.READY + Addresses.describe(address, false, cluster.password()));
  }

  private LocalCluster create() throws IOException {
    checkUsage(segments != null, "A new cluster needs --segments");
    return LocalCluster.create(
        data.directory(),
        Layout.of(
            Objects.requireNonNullElse(port, DEFAULT_PORT),
            requireNonNull(segments),
            Objects.requireNonNullElse(coordinators, 1)));
  }

  private LocalCluster reopen() throws IOException {
    LocalCluster cluster = LocalCluster.open(data.directory());
    requireUnchanged("--port", port, cluster.layout().port());
    requireUnchanged("--segments", segments, cluster.layout().segments());
    requireUnchanged("--coordinators", coordinators, cluster.layout().coordinators());
    return cluster;
  }

  private void requireUnchanged(String option, @Nullable Integer given, int stored) {
    if (given != null && given != stored) {
      throw SqlError.of(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
          "the cluster in %s was made with %s %d, which cannot be changed",
          data.directory(),
          option,
          stored);
    }
  }
}
