package skein.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import skein.cluster.store.Eventually;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;

/// Runs a class's tests on each kind of warehouse, and checks that each frees its memory and locks.
@ParameterizedClass
@EnumSource(Warehouse.Kind.class)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WarehouseTest {
  @TempDir static Path directory;
  static Warehouse warehouse;
  @Parameter Warehouse.Kind kind;

  @BeforeParameterizedClassInvocation
  static void start(Warehouse.Kind kind) {
    warehouse = new Warehouse(kind, directory.resolve(kind.name()));
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    warehouse.close();
  }

  private final List<Client> clients = new ArrayList<>();

  /// Begins a transaction that ends with the test.
  Client client() {
    clients.add(new Client(warehouse));
    return clients.getLast();
  }

  @AfterEach
  void reset() {
    warehouse.settings = Settings.DEFAULT;
    warehouse.interceptor = (_, _) -> {};
    clients.forEach(
        client -> client.cancellation.cancel(SqlError.of(SqlState.QUERY_CANCELED, "test is over")));
    clients.forEach(Client::close);
    Eventually.holds(() -> assertThat(warehouse.locks()).isEmpty());
    warehouse.assertMemoryIsFreed();
  }
}
