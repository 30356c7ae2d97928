package skein.coordinator.session;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Supplier;
import skein.cluster.store.Entry;
import skein.cluster.store.Expect;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Write;
import skein.core.json.Json;

/// The roles in the MetaStore, where all coordinators find the same passwords.
public final class Roles {
  public static final String ADMINISTRATOR = "skein";

  private static final String KEY_PREFIX = "/skein/roles/";

  /// Stored as JSON, under the format version of the cluster.
  private record Role(PasswordVerifier password) {}

  private Roles() {}

  /// Creates the administrator if the warehouse has none yet; only then is `firstPassword` called.
  public static PasswordVerifier administrator(MetaStore store, Supplier<String> firstPassword) {
    String key = KEY_PREFIX + ADMINISTRATOR;
    Entry stored = store.get(key);
    if (stored == null) {
      byte[] role = Json.write(new Role(PasswordVerifier.of(firstPassword.get())));
      // Of coordinators that start together, one wins, and all use its password.
      var _ = store.write(List.of(Expect.absent(key)), List.of(Write.put(key, role)));
      stored = requireNonNull(store.get(key));
    }
    return Json.read(stored.value(), Role.class).password();
  }
}
