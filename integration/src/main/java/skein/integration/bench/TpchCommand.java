package skein.integration.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.app.command.Subcommand;
import skein.app.tpch.TpchData;
import skein.app.tpch.TpchSql;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.json.Json;
import skein.integration.harness.Launcher;
import skein.integration.harness.LocalS3;
import skein.integration.harness.Warehouse;

@Command(
    name = "tpch",
    description = {
      "Loads TPC-H into Skein and DuckDB from the same CSV files, runs the queries in turn on both"
          + " through JDBC with new constants each round, and checks each answer.",
      "Prints median times, load time and size. Exits 1 if an answer differs."
    })
final class TpchCommand extends Subcommand {
  @Option(names = "--scale", paramLabel = "N", description = "1 is a gigabyte of CSV.")
  private BigDecimal scale = BigDecimal.ONE;

  @Mixin private final ServerOptions server = new ServerOptions(Warehouse.ONE_PROCESS, "");

  @Option(
      names = "--s3",
      description = "Put the older half of lineitem on an S3 service on loopback.")
  private boolean onS3;

  @Option(names = "--rounds", paramLabel = "N", description = "Timed rounds.")
  private int rounds = 7;

  @Option(names = "--warmup", paramLabel = "N", description = "Rounds before the timed ones.")
  private int warmupRounds = 5;

  @Option(names = "--queries", paramLabel = "N", split = ",", description = "Only these queries.")
  private @Nullable List<Integer> chosenQueries;

  @Option(names = "--seed", paramLabel = "N", description = "Decides the constants.")
  private long seed = 1;

  @Option(names = "--files", paramLabel = "DIR", description = "Where generated files are kept.")
  private Path files = Launcher.checkout().resolve("target/tpch");

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description = "Keep the databases and logs here, and reuse those that are loaded.")
  private @Nullable Path keep;

  private record LoadSeconds(double skein, double duckDb) {}

  @Override
  protected void run() throws Exception {
    checkUsage(
        scale.compareTo(TpchData.LEAST_SCALE) >= 0,
        "--scale must be at least " + TpchData.LEAST_SCALE);
    checkUsage(rounds > 0, "--rounds must be at least 1");
    checkUsage(warmupRounds >= 0, "--warmup cannot be negative");
    checkUsage(server.segments() >= 0, "--segments cannot be negative");
    checkUsage(allQueries().containsAll(queries()), "--queries takes numbers from 1 to 22");
    checkUsage(
        keep == null || !onS3, "--keep cannot be used with --s3, whose service is temporary");

    TpchData data = TpchData.under(files, scale);
    if (!data.isGenerated()) {
      err().println("Generating " + data.directory());
      data.generate(() -> {});
    }
    if (keep != null) {
      compare(
          data,
          keep.toAbsolutePath()
              .resolve(data.directory().getFileName() + "-segments" + server.segments()));
      return;
    }
    Path temporary = Files.createTempDirectory(files.toAbsolutePath(), "run");
    try {
      compare(data, temporary);
    } finally {
      delete(temporary);
    }
  }

  private void compare(TpchData data, Path work) throws Exception {
    Path loadRecord = work.resolve("load.json");
    if (Files.exists(work) && !Files.exists(loadRecord)) {
      delete(work); // An earlier load did not finish.
    }
    Path duckDbFile = work.resolve("tpch.duckdb");
    Path objects = work.resolve("s3");
    try (LocalS3 s3 = onS3 ? new LocalS3(objects) : null;
        Warehouse warehouse = startSkein(work);
        Connection skein = warehouse.connect();
        Connection duckDb = TpchLoader.openDuckDb(duckDbFile)) {
      if (!Files.exists(loadRecord)) {
        Files.write(loadRecord, Json.write(load(data, skein, duckDb)));
      }
      Duration move = Duration.ZERO;
      if (s3 != null) {
        err().println("Moving old partitions to S3");
        move = TpchLoader.moveToS3(skein, s3);
      }

      TpchReport report = measure(skein, duckDb);
      LoadSeconds load = Json.read(Files.readAllBytes(loadRecord), LoadSeconds.class);
      report.printTimes();
      report.printRow("load (s)", load.skein(), load.duckDb());
      report.printRow("size (MB)", megabytes(warehouse.data()), megabytes(duckDbFile));
      if (s3 != null) {
        report.printRow("move to S3 (s)", seconds(move));
        report.printRow("on S3 (MB)", megabytes(objects));
      }
      report.printVerdict();
      out().flush();
      if (!report.allRight()) {
        throw SqlError.of(SqlState.INTERNAL_ERROR, "Skein did not give DuckDB's answers");
      }
    }
  }

  private Warehouse startSkein(Path work) throws IOException, InterruptedException {
    err().println("Starting Skein");
    return server.start(work);
  }

  private LoadSeconds load(TpchData data, Connection skein, Connection duckDb) throws SQLException {
    var loader = new TpchLoader(data);
    err().println("Loading Skein");
    Duration skeinTime = loader.loadSkein(skein, onS3);
    err().println("Loading DuckDB");
    return new LoadSeconds(seconds(skeinTime), seconds(loader.loadDuckDb(duckDb)));
  }

  private TpchReport measure(Connection skein, Connection duckDb) throws SQLException {
    var comparison = new TpchComparison(skein, duckDb, new TpchParameters(scale, seed));
    var report = new TpchReport(out());
    err().println("Running " + warmupRounds + " rounds to warm up and " + rounds + " timed");
    for (int round = -warmupRounds; round < rounds && report.allRight(); round++) {
      for (int query : queries()) {
        report.add(comparison.run(query), round >= 0);
      }
    }
    return report;
  }

  private List<Integer> queries() {
    return chosenQueries == null ? allQueries() : chosenQueries;
  }

  private static List<Integer> allQueries() {
    return IntStream.rangeClosed(1, TpchSql.QUERY_COUNT).boxed().toList();
  }

  private static double seconds(Duration time) {
    return time.toMillis() / 1e3;
  }

  /// Leaves out etcd's directory, which is mostly a preallocated log.
  private static double megabytes(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths
              .filter(path -> Files.isRegularFile(path) && !path.startsWith(root.resolve("etcd")))
              .mapToLong(path -> path.toFile().length())
              .sum()
          / 1e6;
    }
  }

  private static void delete(Path directory) throws IOException {
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
