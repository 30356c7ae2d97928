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
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.app.command.Subcommand;
import skein.app.tpch.TpchData;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.json.Json;
import skein.integration.harness.Launcher;
import skein.integration.harness.LocalS3;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

/// What the benchmarks share that run the queries of a [Suite] on Skein and on DuckDB.
abstract class ComparisonCommand extends Subcommand {
  private static final String COLD_TABLESPACE = "cold";

  private final int queryCount;

  @Option(names = "--scale", paramLabel = "N", description = "1 is a gigabyte of CSV.")
  private BigDecimal scale = BigDecimal.ONE;

  @Mixin private final ServerOptions server = new ServerOptions(Warehouse.ONE_PROCESS, "");

  @Option(names = "--rounds", paramLabel = "N", description = "Timed rounds.")
  private int rounds;

  @Option(names = "--warmup", paramLabel = "N", description = "Rounds before the timed ones.")
  private int warmupRounds;

  @Option(names = "--queries", paramLabel = "N", split = ",", description = "Only these queries.")
  private @Nullable List<Integer> chosenQueries;

  @Option(names = "--files", paramLabel = "DIR", description = "Where generated files are kept.")
  private Path files;

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description = "Keep the databases and logs here, and reuse those that are loaded.")
  private @Nullable Path keep;

  private record LoadSeconds(double skein, double duckDb) {}

  ComparisonCommand(String name, int queryCount, int warmupRounds, int rounds) {
    this.queryCount = queryCount;
    this.warmupRounds = warmupRounds;
    this.rounds = rounds;
    this.files = Launcher.checkout().resolve("target").resolve(name);
  }

  abstract Suite suite(Path files, BigDecimal scale);

  /// The statements that move some partitions after the load; none if all rows stay on disk.
  List<String> moveToS3(String tablespace) {
    return List.of();
  }

  private boolean onS3() {
    return !moveToS3(COLD_TABLESPACE).isEmpty();
  }

  @Override
  protected void run() throws Exception {
    checkUsage(
        scale.compareTo(TpchData.LEAST_SCALE) >= 0,
        "--scale must be at least " + TpchData.LEAST_SCALE);
    checkUsage(rounds > 0, "--rounds must be at least 1");
    checkUsage(warmupRounds >= 0, "--warmup cannot be negative");
    checkUsage(server.segments() >= 0, "--segments cannot be negative");
    checkUsage(
        allQueries().containsAll(queries()), "--queries takes numbers from 1 to " + queryCount);
    checkUsage(
        keep == null || !onS3(), "--keep cannot be used with --s3, whose service is temporary");

    Suite suite = suite(files, scale);
    if (!suite.isGenerated()) {
      err().println("Generating " + suite.directory());
      suite.generate();
    }
    if (keep != null) {
      compare(
          suite,
          keep.toAbsolutePath()
              .resolve(suite.directory().getFileName() + "-segments" + server.segments()));
      return;
    }
    Path temporary = Files.createTempDirectory(files.toAbsolutePath(), "run");
    try {
      compare(suite, temporary);
    } finally {
      delete(temporary);
    }
  }

  private void compare(Suite suite, Path work) throws Exception {
    Path loadRecord = work.resolve("load.json");
    if (Files.exists(work) && !Files.exists(loadRecord)) {
      delete(work); // An earlier load did not finish.
    }
    Path duckDbFile = work.resolve("peer.duckdb");
    Path objects = work.resolve("s3");
    try (LocalS3 s3 = onS3() ? new LocalS3(objects) : null;
        Warehouse warehouse = startSkein(work);
        Connection skein = warehouse.connect();
        Connection duckDb = Loader.openDuckDb(duckDbFile)) {
      if (!Files.exists(loadRecord)) {
        Files.write(loadRecord, Json.write(load(suite, skein, duckDb)));
      }
      Duration move = Duration.ZERO;
      if (s3 != null) {
        err().println("Moving old partitions to S3");
        Sql.execute(skein, s3.createTablespace(COLD_TABLESPACE));
        move = Loader.run(skein, moveToS3(COLD_TABLESPACE));
      }

      ComparisonReport report = measure(suite, skein, duckDb);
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

  private LoadSeconds load(Suite suite, Connection skein, Connection duckDb) throws SQLException {
    var loader = new Loader(suite);
    err().println("Loading Skein");
    Duration skeinTime = loader.loadSkein(skein, onS3());
    err().println("Loading DuckDB");
    return new LoadSeconds(seconds(skeinTime), seconds(loader.loadDuckDb(duckDb)));
  }

  private ComparisonReport measure(Suite suite, Connection skein, Connection duckDb)
      throws SQLException {
    Loader.run(duckDb, suite.duckDbSettings());
    var comparison = new Comparison(skein, duckDb);
    var report = new ComparisonReport(out());
    err().println("Running " + warmupRounds + " rounds to warm up and " + rounds + " timed");
    for (int round = -warmupRounds; round < rounds && report.allRight(); round++) {
      for (int number : queries()) {
        for (Suite.Query query : suite.draw(number, duckDb)) {
          report.add(comparison.run(query), round >= 0);
        }
      }
    }
    return report;
  }

  private List<Integer> queries() {
    return chosenQueries == null ? allQueries() : chosenQueries;
  }

  private List<Integer> allQueries() {
    return IntStream.rangeClosed(1, queryCount).boxed().toList();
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
