package skein.app.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import skein.app.tpch.TpchData;
import skein.app.tpch.TpchSql;
import skein.clients.connection.Connection;
import skein.clients.output.OutputFormat;

/// Loads TPC-H into an empty warehouse, and shows queries, a plan and the two tiers.
public record Tour(Connection connection, PrintWriter out) {
  private static final int LAST_COLD_YEAR = 1994;
  private static final int BAR_WIDTH = 78;

  private static final String YEARLY_REVENUE =
      """
      SELECT extract(year FROM l_shipdate) AS year, count(*) AS items,
             round(sum(l_extendedprice * (1 - l_discount))) AS revenue
      FROM lineitem
      GROUP BY year ORDER BY year\
      """;
  private static final String BEST_NATIONS =
      """
      SELECT n_name AS nation, round(sum(l_extendedprice * (1 - l_discount))) AS revenue
      FROM lineitem
        JOIN orders ON o_orderkey = l_orderkey
        JOIN customer ON c_custkey = o_custkey
        JOIN nation ON n_nationkey = c_nationkey
      WHERE l_shipdate >= DATE '1997-01-01'
      GROUP BY nation ORDER BY revenue DESC LIMIT 5\
      """;
  private static final String PARTITIONS =
      """
      SELECT partition_name, tier, row_count, local_bytes, cold_bytes
      FROM skein.partitions WHERE table_name = 'lineitem' ORDER BY partition_name\
      """;

  /// @param coldDirectory stands in for an S3 bucket
  public void run(TpchData data, Path coldDirectory) throws IOException {
    load(data);

    heading("Query");
    show(YEARLY_REVENUE);
    show(BEST_NATIONS);

    heading("The plan of that join reads only the partitions that it needs");
    connection.execute("EXPLAIN " + BEST_NATIONS, OutputFormat.TABLE.printer(out));
    out.println();

    heading("Old partitions become Parquet files: here in a directory, or else on S3");
    Files.createDirectories(coldDirectory);
    connection.execute(TpchSql.createTablespace("cold", coldDirectory));
    for (String move : TpchSql.moveOldPartitions(LAST_COLD_YEAR, "cold")) {
      out.println(move + ";");
      out.flush();
      connection.execute(move);
    }
    out.println();
    show(PARTITIONS);

    heading("Queries read hot and cold partitions alike");
    show(YEARLY_REVENUE);
  }

  private void load(TpchData data) throws IOException {
    try (ProgressBar bar = progress("Generating TPC-H", data.estimatedRows()).build()) {
      data.generate(bar::step);
      bar.maxHint(bar.getCurrent());
    }
    TpchSql.createPartitionedTables().forEach(connection::execute);
    long bytes =
        TpchData.TABLES.stream().mapToLong(table -> data.file(table).toFile().length()).sum();
    try (ProgressBar bar = progress("Loading with COPY", bytes).setUnit(" MB", 1_000_000).build()) {
      for (String table : TpchData.TABLES) {
        connection.execute(TpchSql.copy(data, table));
        bar.stepBy(Files.size(data.file(table)));
        Files.delete(data.file(table));
      }
      connection.execute("ANALYZE");
    }
    out.println();
  }

  private static ProgressBarBuilder progress(String task, long total) {
    return new ProgressBarBuilder()
        .setTaskName(task)
        .setInitialMax(total)
        .setStyle(ProgressBarStyle.ASCII)
        .setMaxRenderedLength(BAR_WIDTH)
        .setUpdateIntervalMillis(200)
        .hideEta();
  }

  private void heading(String text) {
    out.println("-- " + text);
    out.println();
  }

  /// A new process first loads and compiles its code, so one time alone would mislead.
  private void show(String query) {
    out.println(query + ";");
    double first = millis(() -> connection.execute(query, OutputFormat.TABLE.printer(out)));
    double again = millis(() -> connection.execute(query));
    out.printf(Locale.ROOT, "Time: %.0f ms, and %.0f ms when run again%n%n", first, again);
    out.flush();
  }

  private static double millis(Runnable work) {
    long started = System.nanoTime();
    work.run();
    return (System.nanoTime() - started) / 1e6;
  }
}
