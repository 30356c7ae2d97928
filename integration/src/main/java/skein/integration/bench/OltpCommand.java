package skein.integration.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.app.command.Subcommand;
import skein.integration.bench.oltp.Inserts;
import skein.integration.bench.oltp.Lookups;
import skein.integration.bench.oltp.Protocol;
import skein.integration.bench.oltp.Report;
import skein.integration.bench.oltp.Scans;
import skein.integration.bench.oltp.Schedule;
import skein.integration.harness.Database;
import skein.integration.harness.Postgres;
import skein.integration.harness.Scratch;
import skein.integration.harness.Warehouse;

@Command(
    name = "oltp",
    description = {
      "Times single-row inserts, key lookups, and scans after many small writes, on Skein and on"
          + " PostgreSQL with fsync on.",
      "Exits 1 if an answer is wrong, but not if a target is missed."
    })
final class OltpCommand extends Subcommand {
  private enum Part {
    INSERTS,
    LOOKUPS,
    SCANS
  }

  @Option(
      names = "--parts",
      paramLabel = "PART",
      split = ",",
      defaultValue = "scans,inserts,lookups",
      description = "The parts to run, in this order.")
  private List<Part> parts = List.of();

  @Option(names = "--clients", paramLabel = "N", description = "Connections that write at once.")
  private int clients = 16;

  @Option(
      names = "--protocols",
      paramLabel = "NAME",
      split = ",",
      defaultValue = "flight,jdbc",
      description = "How they write to Skein. The scans' table is written by the first.")
  private List<Protocol> protocols = List.of();

  @Option(names = "--seconds", paramLabel = "S", description = "The timed length of each test.")
  private double seconds = 15;

  @Option(names = "--warmup", paramLabel = "S", description = "Seconds of each test before that.")
  private double warmupSeconds = 60;

  @Option(names = "--lookup-rows", paramLabel = "N", description = "Rows to look keys up in.")
  private int lookupRows = 60_000_000;

  @Option(names = "--scan-rows", paramLabel = "N", description = "Rows to insert singly and scan.")
  private int scanRows = 1_000_000;

  @Option(
      names = "--settle",
      paramLabel = "S",
      description = "Seconds of rest between the writes and the scans.")
  private double settleSeconds = 30;

  @Option(names = "--skein-only", description = "Leave PostgreSQL out.")
  private boolean skeinOnly;

  @Mixin private final ServerOptions server = new ServerOptions(Warehouse.ONE_PROCESS, "");

  @Option(
      names = "--directory",
      paramLabel = "DIR",
      description = "Where the databases are made; its disk decides what an fsync costs.")
  private Path directory = Scratch.DEFAULT_PARENT;

  @Option(
      names = "--keep",
      description = "Keep the databases and logs in that directory, and reuse the lookups' table.")
  private boolean keeps;

  @Override
  protected void run() throws Exception {
    checkUsage(clients >= 1 && clients <= 1000, "--clients must be from 1 to 1000");
    checkUsage(seconds > 0, "--seconds must be above 0");
    checkUsage(
        warmupSeconds >= 0 && settleSeconds >= 0, "--warmup and --settle cannot be negative");
    checkUsage(lookupRows >= 1, "--lookup-rows must be at least 1");
    checkUsage(scanRows >= 10, "--scan-rows must be at least 10");
    checkUsage(server.segments() >= 0, "--segments cannot be negative");
    if (keeps) {
      runIn(directory.toAbsolutePath().resolve("skein-oltp"));
      return;
    }
    try (var scratch = Scratch.under(directory)) {
      runIn(scratch.directory());
    }
  }

  private void runIn(Path work) throws Exception {
    var schedule = new Schedule(duration(warmupSeconds), duration(seconds));
    try (Postgres postgres = skeinOnly ? null : startPostgres(work);
        Warehouse skein = server.start(work.resolve("segments" + server.segments()))) {
      List<Database> databases = postgres == null ? List.of(skein) : List.of(skein, postgres);
      var report = new Report(out(), err());
      for (Part part : parts) {
        switch (part) {
          case INSERTS -> new Inserts(clients, protocols, schedule, report).run(databases);
          case LOOKUPS -> new Lookups(lookupRows, schedule, report).run(databases);
          case SCANS ->
              new Scans(
                      scanRows,
                      clients,
                      protocols.getFirst(),
                      duration(settleSeconds),
                      schedule,
                      report)
                  .run(databases);
        }
      }
      out().println("All answers are right.");
    }
  }

  /// It gets the memory and the log size that its manual advises, and keeps its durability.
  private Postgres startPostgres(Path work) throws IOException, InterruptedException {
    return Postgres.start(
        work.resolve("postgres"),
        "fsync=on",
        "synchronous_commit=on",
        "shared_buffers=1GB",
        "maintenance_work_mem=512MB",
        "max_wal_size=4GB",
        "max_connections=" + (clients + 20));
  }

  private static Duration duration(double seconds) {
    return Duration.ofNanos(Math.round(seconds * 1e9));
  }
}
