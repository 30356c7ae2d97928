package skein.app.tpch;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// TPC-H's rows as CSV files: one for each table, separated by `|`, without a header.
public record TpchData(Path directory, BigDecimal scale) {
  /// Small tables first.
  public static final List<String> TABLES =
      List.of("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem");

  /// Below this, the generator's keys repeat.
  public static final BigDecimal LEAST_SCALE = new BigDecimal("0.01");

  private static final long ROWS_AT_SCALE_ONE = 8_661_245;

  /// The files of one scale, in a directory of their own under `root`.
  public static TpchData under(Path root, BigDecimal scale) {
    String name = "sf" + scale.stripTrailingZeros().toPlainString();
    return new TpchData(root.resolve(name).toAbsolutePath(), scale);
  }

  public Path file(String table) {
    return directory.resolve(table + ".csv");
  }

  public boolean isGenerated() {
    return TABLES.stream().map(this::file).allMatch(Files::exists);
  }

  /// Close to the number of rows in all tables.
  public long estimatedRows() {
    return Math.round(scale.doubleValue() * ROWS_AT_SCALE_ONE);
  }

  /// Writes the files that are missing. A file gets its name only when it is complete.
  ///
  /// @param onRow called for each row, from several threads
  public void generate(Runnable onRow) throws IOException {
    Files.createDirectories(directory);
    TABLES.reversed().parallelStream()
        .filter(table -> !Files.exists(file(table)))
        .forEach(table -> write(table, onRow));
  }

  private void write(String table, Runnable onRow) {
    try {
      Path partial = directory.resolve(table + "." + ProcessHandle.current().pid() + ".partial");
      try (var out = Files.newBufferedWriter(partial)) {
        for (TpchEntity row :
            TpchTable.getTable(table).createGenerator(scale.doubleValue(), 1, 1)) {
          String line = row.toLine();
          out.write(line, 0, line.length() - 1); // The generator ends lines with a separator.
          out.write('\n');
          onRow.run();
        }
      }
      Files.move(partial, file(table), ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
