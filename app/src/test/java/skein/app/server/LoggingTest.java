package skein.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LoggingTest {
  @Test
  void theLogIsBounded(@TempDir Path root) throws IOException {
    Path file = Files.createDirectory(root.resolve("100% (odd) name")).resolve("skein.log");
    Logging.writeTo(file);
    try {
      Logger log = LoggerFactory.getLogger(LoggingTest.class);
      String megabyte = "x".repeat(1 << 20);
      for (int i = 0; i < 40; i++) {
        log.warn(megabyte);
      }
      LoggerFactory.getLogger("some.library").info("chatter");
      log.warn("the end");
    } finally {
      ((LoggerContext) LoggerFactory.getILoggerFactory()).reset();
    }

    assertThat(Files.size(file)).isLessThan(17 << 20);
    assertThat(Files.size(Path.of(file + ".1"))).isBetween(15L << 20, 18L << 20);
    assertThat(Files.readString(file).replace("x", ""))
        .endsWith("the end\n")
        .doesNotContain("chatter");
  }
}
