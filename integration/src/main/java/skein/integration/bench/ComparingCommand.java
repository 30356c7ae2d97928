package skein.integration.bench;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Option;
import skein.app.command.Subcommand;
import skein.integration.harness.Postgres;
import skein.integration.harness.Scratch;
import skein.integration.harness.Warehouse;

/// A benchmark that holds Skein's answers against PostgreSQL's.
abstract class ComparingCommand extends Subcommand {
  @Option(names = "--seed", paramLabel = "N", description = "Decides the queries.")
  long seed = 1;

  @Option(names = "--seconds", paramLabel = "N", description = "Asks nothing more after this long.")
  private long seconds = 86_400;

  @Option(names = "--directory", paramLabel = "DIR", description = "Where the databases are made.")
  private Path directory = Scratch.DEFAULT_PARENT;

  abstract ServerOptions server();

  /// Returns whether Skein has met the mark.
  ///
  /// @param hasTime whether `--seconds` leaves any
  abstract boolean compare(Warehouse skein, Postgres postgres, BooleanSupplier hasTime)
      throws Exception;

  final void startAndCompare() throws Exception {
    checkUsage(server().segments() >= 0, "--segments cannot be negative");
    checkUsage(seconds >= 1, "--seconds must be at least 1");
    try (var scratch = Scratch.under(directory);
        var postgres = Postgres.start(scratch.directory().resolve("postgres"), "fsync=off");
        Warehouse skein = server().start(scratch.directory().resolve("skein"))) {
      var watch = Stopwatch.createStarted();
      if (!compare(skein, postgres, () -> watch.elapsed().toSeconds() < seconds)) {
        throw new IOException("Skein's answers differ from PostgreSQL's");
      }
    }
  }
}
