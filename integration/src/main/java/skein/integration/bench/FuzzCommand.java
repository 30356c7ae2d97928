package skein.integration.bench;

import java.util.function.BooleanSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.integration.bench.answers.FuzzRound;
import skein.integration.bench.answers.Tally;
import skein.integration.harness.Postgres;
import skein.integration.harness.Sql;
import skein.integration.harness.Warehouse;

@Command(
    name = "fuzz",
    description = {
      "Makes random tables, rows and queries, and compares Skein's answers with PostgreSQL's.",
      "Each round has tables of its own, and the seed after that of the round before.",
      "Exits 1 if any answer differs."
    })
final class FuzzCommand extends ComparingCommand {
  private static final int QUERIES_PER_ROUND = 250;

  @Option(names = "--queries", paramLabel = "N", description = "How many to compare.")
  private int queries = 50_000;

  @Option(
      names = "--show-tables",
      description = "Only prints the SQL that sets up the round of --seed.")
  private boolean showsTables;

  @Mixin private final ServerOptions server = new ServerOptions(3, "");

  @Override
  ServerOptions server() {
    return server;
  }

  @Override
  protected void run() throws Exception {
    checkUsage(queries >= 1, "--queries must be at least 1");
    if (showsTables) {
      new FuzzRound(seed).script().forEach(sql -> out().println(sql + ";"));
    } else {
      startAndCompare();
    }
  }

  @Override
  boolean compare(Warehouse skein, Postgres postgres, BooleanSupplier hasTime) throws Exception {
    var cold = skein.launcher().home().resolve(FuzzRound.COLD).toUri();
    Sql.execute(skein, "CREATE TABLESPACE " + FuzzRound.COLD + " LOCATION '" + cold + "'");
    var tally = new Tally();
    for (long round = seed; tally.judged() < queries && hasTime.getAsBoolean(); round++) {
      int count = (int) Math.min(QUERIES_PER_ROUND, queries - tally.judged());
      new FuzzRound(round).run(count, skein, postgres, tally, hasTime);
      err()
          .printf(
              "Seed %d: %,d queries so far, %,d failed%n", round, tally.judged(), tally.failed());
    }
    tally.print("Random queries", out());
    return tally.failed() == 0;
  }
}
