package skein.app.command;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

final class DataOption {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      required = true,
      description = "The data directory.")
  private @Nullable Path directory;

  Path directory() {
    return requireNonNull(directory).toAbsolutePath();
  }
}
