package skein.app.command;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.app.demo.Tour;
import skein.app.server.AdministratorPassword;
import skein.app.server.ServerProcess;
import skein.app.tpch.TpchData;
import skein.clients.connection.Connection;
import skein.clients.connection.Server;
import skein.segment.flight.ListenOptions;

@Command(
    name = "demo",
    description = {
      "Starts a warehouse with sample data, shows what it does, and stays up for clients.",
      "Its data is removed when it stops."
    })
public final class DemoCommand extends Subcommand {
  @Option(
      names = "--port",
      paramLabel = "P",
      converter = PortConverter.class,
      description = "For Flight SQL.")
  private int port = DEFAULT_PORT;

  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "Of the TPC-H data; 1 is 8.7 million rows.")
  private BigDecimal scale = new BigDecimal("0.1");

  @Mixin final MemoryOption memory = new MemoryOption();

  @Override
  protected void run() throws IOException, InterruptedException {
    checkUsage(
        scale.compareTo(TpchData.LEAST_SCALE) >= 0,
        "--scale must be at least " + TpchData.LEAST_SCALE);
    Path root = Files.createTempDirectory("skein-demo");
    Path data = root.resolve("data");
    ServerProcess process = ServerProcess.in(data);
    process.own(() -> MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE));
    var listen =
        new ListenOptions(new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), port), null, null);
    String addresses = StartCommand.start(process, data, listen);

    String password = new AdministratorPassword(data).create();
    try (var connection =
        Connection.open(new Server(LOOPBACK, port, null), AdministratorPassword.USER, password)) {
      new Tour(connection, out()).run(TpchData.under(root, scale), root.resolve("cold"));
    }
    String shell = "bin/skein sql" + (port == DEFAULT_PORT ? "" : " --port " + port);
    process.serve(
        out(),
        addresses + "\nFor a shell, run " + shell + " in another terminal. Ctrl-C stops the demo.");
  }
}
