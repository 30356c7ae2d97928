package skein.integration.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import skein.integration.harness.Launcher;
import skein.integration.harness.Warehouse;

/// How a benchmark runs Skein.
final class ServerOptions {
  @Option(
      names = "--segments",
      paramLabel = "N",
      description = "Segment processes of a cluster; 0 for skein start.")
  private int segments;

  @Option(names = "--memory", paramLabel = "SIZE", description = "Caps each process of Skein.")
  private @Nullable String memory;

  @Option(
      names = "--java-options",
      paramLabel = "OPTIONS",
      description = "For the JVMs of Skein, such as a profiler's.")
  private String javaOptions;

  ServerOptions(int defaultSegments, String defaultJavaOptions) {
    segments = defaultSegments;
    javaOptions = defaultJavaOptions;
  }

  int segments() {
    return segments;
  }

  Warehouse start(Path home, String... moreOptions) throws IOException, InterruptedException {
    var launcher = new Launcher(home).with("SKEIN_JAVA_OPTS", javaOptions);
    var options = new ArrayList<>(List.of(moreOptions));
    if (memory != null) {
      options.add("--memory=" + memory);
    }
    return Warehouse.start(launcher, segments, options.toArray(String[]::new));
  }
}
