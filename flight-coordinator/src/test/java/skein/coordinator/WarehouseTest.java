package skein.coordinator;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import skein.segment.flight.ListenOptions;

/// Gives each test a new embedded warehouse and a connection to it.
@Timeout(60)
public abstract class WarehouseTest {
  /// Runs for hours, and returns nothing until then.
  protected static final String ENDLESS_SUM =
      "SELECT sum(n % 7) FROM generate_series(1, 1000000000000000) AS s(n)";

  @TempDir protected Path directory;
  protected EmbeddedWarehouse warehouse;
  protected Jdbc sql;

  public static CoordinatorOptions options(String name) {
    return new CoordinatorOptions(name, ListenOptions.loopback(0), () -> Jdbc.PASSWORD, 256 << 20);
  }

  protected static <T> Future<T> inBackground(Callable<T> work) {
    var task = new FutureTask<>(work);
    Thread.ofPlatform().start(task);
    return task;
  }

  @BeforeEach
  protected void start() throws SQLException {
    warehouse = EmbeddedWarehouse.start(directory.resolve("data"), options("test"));
    sql = Jdbc.connect(warehouse.port());
  }

  @AfterEach
  protected void stop() throws SQLException {
    sql.close();
    warehouse.close();
  }
}
