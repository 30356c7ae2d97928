package skein.app.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/// The first password of a warehouse's administrator.
///
/// A random one stays in the data directory, so that it is not lost when another warehouse takes
/// the port. Clients know only the port, so each start saves a copy under that for this user.
public record AdministratorPassword(Path dataDirectory) {
  public static final String USER = "skein";
  public static final String VARIABLE = "SKEIN_PASSWORD";

  public static Optional<String> fromEnvironment() {
    return variable(VARIABLE);
  }

  /// The password that was saved for the warehouse on a port of this machine.
  public static Optional<String> saved(int port) throws IOException {
    return PrivateFiles.readSecret(savedFile(port));
  }

  public Path file() {
    return dataDirectory.resolve("admin.password");
  }

  /// The password for a warehouse that has no administrator yet.
  public String create() {
    try {
      Optional<String> chosen = fromEnvironment();
      if (chosen.isEmpty()) {
        return PrivateFiles.secret(file());
      }
      Files.deleteIfExists(file()); // A first start that failed may have left one.
      return chosen.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Call this once the warehouse listens on `port`. A password that the user chose is not saved.
  public void saveFor(int port) throws IOException {
    if (Files.exists(file())) {
      PrivateFiles.write(savedFile(port), Files.readAllBytes(file()));
    } else {
      Files.deleteIfExists(savedFile(port));
    }
  }

  /// Tells where to find the password.
  public String whereabouts() {
    return Files.exists(file()) ? "in " + file() : "that of " + VARIABLE + " at the first start";
  }

  private static Path savedFile(int port) {
    String home = variable("HOME").orElse(System.getProperty("user.home"));
    return Path.of(variable("XDG_CONFIG_HOME").orElse(home + "/.config"))
        .resolve("skein/passwords/" + port);
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
  }
}
