package skein.integration.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import skein.app.tpch.TpchData;
import skein.app.tpch.TpchSql;
import skein.sql.syntax.Query;

@Command(
    name = "tpch",
    description = {
      "Loads TPC-H into Skein and DuckDB from the same CSV files, runs the queries in turn on both"
          + " through JDBC with new constants each round, and checks each answer.",
      "Prints median times, load time and size. Exits 1 if an answer differs."
    })
final class TpchCommand extends ComparisonCommand {
  /// `lineitem` ships from 1992 to 1998, and 56% of it until the end of this year.
  private static final int LAST_COLD_YEAR = 1995;

  @Option(
      names = "--s3",
      description = "Put the older half of lineitem on an S3 service on loopback.")
  private boolean onS3;

  @Option(names = "--seed", paramLabel = "N", description = "Decides the constants.")
  private long seed = 1;

  TpchCommand() {
    super("tpch", TpchSql.QUERY_COUNT, 5, 7);
  }

  @Override
  Suite suite(Path files, BigDecimal scale) {
    return new Tpch(TpchData.under(files, scale), new TpchParameters(scale, seed));
  }

  @Override
  List<String> moveToS3(String tablespace) {
    return onS3 ? TpchSql.moveOldPartitions(LAST_COLD_YEAR, tablespace) : List.of();
  }

  private record Tpch(TpchData data, TpchParameters parameters) implements Suite {
    @Override
    public Path directory() {
      return data.directory();
    }

    @Override
    public boolean isGenerated() {
      return data.isGenerated();
    }

    @Override
    public void generate() throws IOException {
      data.generate(() -> {});
    }

    @Override
    public List<String> createTables(boolean forS3) {
      return forS3 ? TpchSql.createPartitionedTables() : TpchSql.createTables();
    }

    @Override
    public List<String> copyTables() {
      return TpchData.TABLES.stream().map(table -> TpchSql.copy(data, table)).toList();
    }

    @Override
    public List<Query> draw(int number, Connection duckDb) {
      return List.of(
          new Query("Q" + number, TpchSql.query(number, parameters.draw(number)), false));
    }
  }
}
