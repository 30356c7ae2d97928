package skein.integration.bench;

import com.google.common.base.Joiner;
import com.google.common.io.Closer;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import skein.app.tpch.TpchData;
import skein.app.tpch.TpchSql;
import skein.sql.syntax.Query;

/// TPC-DS, with the tables and rows of Trino's generator.
final class Tpcds implements Suite {
  private static final List<Table> TABLES =
      Table.getBaseTables().stream().filter(table -> table != Table.DBGEN_VERSION).toList();

  /// The dimensions that grow with the scale. The others are replicated.
  private static final Set<Table> LARGE_DIMENSIONS =
      Set.of(Table.CUSTOMER, Table.CUSTOMER_ADDRESS, Table.CUSTOMER_DEMOGRAPHICS);

  private final Path directory;
  private final BigDecimal scale;

  Tpcds(Path files, BigDecimal scale) {
    this.directory = TpchData.under(files, scale).directory();
    this.scale = scale;
  }

  @Override
  public Path directory() {
    return directory;
  }

  @Override
  public boolean isGenerated() {
    return TABLES.stream().map(this::file).allMatch(Files::exists);
  }

  @Override
  public void generate() throws IOException {
    Files.createDirectories(directory);
    TABLES.parallelStream()
        .filter(table -> !table.isChild() && !Files.exists(file(table)))
        .forEach(this::write);
  }

  /// Sales are generated together with their returns. A file gets its name only when it is
  /// complete.
  private void write(Table table) {
    List<Table> family = table.hasChild() ? List.of(table, table.getChild()) : List.of(table);
    Session session = Session.getDefaultSession().withScale(scale.doubleValue());
    try {
      try (var closer = Closer.create()) {
        var writers = new ArrayList<Writer>();
        for (Table member : family) {
          writers.add(closer.register(Files.newBufferedWriter(partialFile(member))));
        }
        for (List<List<String>> rows : Results.constructResults(table, session)) {
          for (int member = 0; member < rows.size(); member++) {
            Joiner.on('|')
                .useForNull("")
                .appendTo(writers.get(member), rows.get(member))
                .write('\n');
          }
        }
      }
      for (Table member : family.reversed()) {
        Files.move(partialFile(member), file(member), StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path file(Table table) {
    return directory.resolve(table.getName() + ".csv");
  }

  private Path partialFile(Table table) {
    return directory.resolve(table.getName() + "." + ProcessHandle.current().pid() + ".partial");
  }

  @Override
  public List<String> createTables(boolean forS3) {
    return TABLES.stream().map(Tpcds::createTable).toList();
  }

  private static String createTable(Table table) {
    String columns =
        Stream.of(table.getColumns())
            .map(column -> column.getName() + " " + type(column.getType()))
            .collect(Collectors.joining(", "));
    return "CREATE TABLE %s (%s) DISTRIBUTED %s"
        .formatted(table.getName(), columns, distribution(table));
  }

  /// Facts are placed by their item, by which sales are joined to returns.
  private static String distribution(Table table) {
    return Stream.of(table.getColumns())
        .map(Column::getName)
        .filter(name -> name.endsWith("_item_sk") || LARGE_DIMENSIONS.contains(table))
        .findFirst()
        .map(key -> "BY (" + key + ")")
        .orElse("REPLICATED");
  }

  private static String type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "integer";
      case DATE -> "date";
      case TIME -> "time";
      case CHAR -> "char(" + type.getPrecision().orElseThrow() + ")";
      case VARCHAR -> "varchar(" + type.getPrecision().orElseThrow() + ")";
      case DECIMAL ->
          "numeric("
              + type.getPrecision().orElseThrow()
              + ", "
              + type.getScale().orElseThrow()
              + ")";
    };
  }

  @Override
  public List<String> copyTables() {
    return TABLES.stream().map(table -> TpchSql.copy(table.getName(), file(table))).toList();
  }

  @Override
  public List<String> duckDbSettings() {
    return List.of(
        "SET integer_division = true",
        "SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
  }

  @Override
  public List<Query> draw(int number, Connection duckDb) throws SQLException {
    return TpcdsQueries.of(number, duckDb);
  }
}
