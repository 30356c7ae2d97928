package skein.app.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// `bin/skein` reads this option, because it must size the JVM before that starts.
final class MemoryOption {
  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "Caps the process, as in 4g. By default its heap may take half of the machine.")
  @Nullable String size;
}
