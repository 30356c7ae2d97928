package skein.integration.bench;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.app.command.Subcommand;
import skein.integration.bench.crash.Bank;
import skein.integration.bench.crash.CrashTrial;
import skein.integration.harness.Scratch;
import skein.integration.harness.Warehouse;

@Command(
    name = "crash",
    description = {
      "Runs concurrent transfers and audits while it kills random processes with -9 and restarts"
          + " them.",
      "Exits 1 at the first lost commit, torn read, unexpected error or standstill, and then keeps"
          + " the data and the logs."
    })
final class CrashCommand extends Subcommand {
  @Option(names = "--kills", paramLabel = "N", description = "How often to kill.")
  private int kills = 100;

  @Option(
      names = "--coordinators",
      paramLabel = "N",
      description = "Coordinator processes of a cluster.")
  private int coordinators = 2;

  @Option(names = "--clients", paramLabel = "N", description = "Connections that transfer.")
  private int tellers = 6;

  @Option(names = "--accounts", paramLabel = "N", description = "The fewer, the more conflicts.")
  private int accounts = 100;

  @Option(names = "--seed", paramLabel = "N", description = "Decides victims and transfers.")
  private long seed = 1;

  /// These JVMs die too young for the optimizing compiler to pay.
  @Mixin private final ServerOptions server = new ServerOptions(3, "-XX:TieredStopAtLevel=1");

  @Option(names = "--directory", paramLabel = "DIR", description = "Where the warehouse is made.")
  private Path directory = Scratch.DEFAULT_PARENT;

  @Override
  protected void run() throws Exception {
    checkUsage(kills >= 0, "--kills cannot be negative");
    checkUsage(server.segments() >= 0, "--segments cannot be negative");
    checkUsage(coordinators >= 1, "--coordinators must be at least 1");
    checkUsage(tellers >= 1 && tellers <= 1000, "--clients must be from 1 to 1000");
    checkUsage(accounts >= 2, "--accounts must be at least 2");

    var scratch = Scratch.under(directory);
    err().println("Starting Skein in " + scratch.directory());
    try (Warehouse warehouse = start(scratch.directory())) {
      var trial = new CrashTrial(warehouse, new Bank(accounts, tellers), seed, err());
      trial.run(kills);
      trial.printSummary(out());
    } catch (Exception e) {
      scratch.keep();
      throw e;
    }
    scratch.close();
  }

  private Warehouse start(Path home) throws IOException, InterruptedException {
    return server.segments() == Warehouse.ONE_PROCESS
        ? server.start(home)
        : server.start(home, "--coordinators=" + coordinators);
  }
}
