package skein.integration.bench;

import java.math.BigDecimal;
import java.nio.file.Path;
import picocli.CommandLine.Command;

@Command(
    name = "tpcds",
    description = {
      "Loads TPC-DS into Skein and DuckDB from the same CSV files, runs the 99 queries in turn on"
          + " both through JDBC, and checks each answer.",
      "Prints median times, load time and size. Exits 1 if an answer differs."
    })
final class TpcdsCommand extends ComparisonCommand {
  TpcdsCommand() {
    super("tpcds", TpcdsQueries.COUNT, 2, 3);
  }

  @Override
  Suite suite(Path files, BigDecimal scale) {
    return new Tpcds(files, scale);
  }
}
