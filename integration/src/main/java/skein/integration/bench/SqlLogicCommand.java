package skein.integration.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.integration.bench.answers.LogicRun;
import skein.integration.bench.answers.LogicScript;
import skein.integration.bench.answers.Tally;
import skein.integration.harness.Postgres;
import skein.integration.harness.Warehouse;

@Command(
    name = "sqllogic",
    description = {
      "Runs SQLite's logic tests: some files in full, and a sample of the queries of the others.",
      "A query counts if PostgreSQL passes it. Exits 1 unless Skein passes all of the first kind and"
          + " 99.9%% of the second."
    })
final class SqlLogicCommand extends ComparingCommand {
  private static final Pattern SELECT_FILES = Pattern.compile("select\\d\\.test");
  private static final int QUERIES_PER_FAILURE = 1000;

  @Option(
      names = "--full",
      paramLabel = "REGEX",
      description = "The names of the files to run in full.")
  private Pattern full = SELECT_FILES;

  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "How many queries of other files to run.")
  private int sample = 100_000;

  @Option(names = "--from", paramLabel = "REGEX", description = "The names of the files to sample.")
  private Pattern from = Pattern.compile(".*");

  @Option(
      names = "--per-file",
      paramLabel = "N",
      description = "The most queries to draw from one file.")
  private int perFile = 250;

  @Mixin private final ServerOptions server = new ServerOptions(Warehouse.ONE_PROCESS, "");

  @Override
  ServerOptions server() {
    return server;
  }

  @Override
  protected void run() throws Exception {
    checkUsage(sample >= 0, "--sample cannot be negative");
    checkUsage(perFile >= 1, "--per-file must be at least 1");
    startAndCompare();
  }

  @Override
  boolean compare(Warehouse skein, Postgres postgres, BooleanSupplier hasTime) throws Exception {
    boolean passes = true;
    var others = new ArrayList<String>();
    for (String name : LogicScript.names()) {
      if (full.matcher(name).matches()) {
        var tally = new Tally();
        LogicRun.run(LogicScript.read(name), skein, postgres, tally, hasTime);
        tally.print(name, out());
        passes &= tally.failed() == 0;
      } else if (from.matcher(name).matches() && !SELECT_FILES.matcher(name).matches()) {
        others.add(name);
      }
    }
    var random = new Random(seed);
    Collections.shuffle(others, random);
    var tally = new Tally();
    for (String name : others) {
      if (tally.judged() < sample && hasTime.getAsBoolean()) {
        int count = (int) Math.min(perFile, sample - tally.judged());
        LogicRun.run(LogicScript.read(name).sample(count, random), skein, postgres, tally, hasTime);
        err().printf("%s: %,d queries so far, %,d failed%n", name, tally.judged(), tally.failed());
      }
    }
    if (sample > 0) {
      tally.print("Sample", out());
    }
    return passes && tally.failed() * QUERIES_PER_FAILURE <= tally.judged();
  }
}
