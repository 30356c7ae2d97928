package skein.app.command;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.app.server.ServerProcess;
import skein.cluster.Cluster;
import skein.segment.SegmentOptions;
import skein.segment.SegmentServer;
import skein.segment.flight.ListenOptions;

@Command(name = "segment", description = "Runs one segment of a cluster, in the foreground.")
public final class SegmentCommand extends Subcommand {
  private static final int DEFAULT_SEGMENT_PORT = DEFAULT_PORT + 100;

  @Mixin final EtcdOption etcd = new EtcdOption();
  @Mixin final DataOption data = new DataOption();

  @Option(
      names = "--id",
      paramLabel = "N",
      description =
          "Its gp_segment_id. By default a new data directory takes the first that is free.")
  private @Nullable Integer id;

  @Mixin final MemoryOption memory = new MemoryOption();
  @Mixin final ListenerOptions listener = new ListenerOptions();

  @Override
  protected void run() throws IOException, InterruptedException {
    ListenOptions listen = listener.resolve(DEFAULT_SEGMENT_PORT);
    ServerProcess process = ServerProcess.in(data.directory());
    Cluster cluster = Cluster.open(process.own(etcd.connect(listener.trustedCertificates())));
    var options = SegmentOptions.of(id, data.directory(), process.memoryBytes());
    SegmentServer server = process.own(SegmentServer.start(cluster, options, listen));
    process.serve(out(), "segment " + server.id() + " on " + Addresses.of(listen, server.port()));
  }
}
