package skein.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.integration.harness.Launcher;
import skein.integration.harness.Ports;

/// The first run: `bin/skein demo` in a checkout that was never built.
class FreshCloneTest {
  @Test
  void theDemoBuildsShowsBothTiersAndStaysUp(@TempDir Path home) throws Exception {
    Path clone = home.resolve("a fresh clone");
    copySources(Launcher.checkout(), clone);
    Path temporary = Files.createDirectory(home.resolve("tmp"));
    Launcher launcher =
        new Launcher(
            clone,
            home,
            Map.of("SKEIN_CLASSPATH", "", "SKEIN_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary));
    int port = Ports.freeRange();

    Launcher.Running demo = launcher.start("demo", "--port", port, "--scale=0.01");
    Launcher.Outcome query;
    try {
      demo.awaitOutput("ready");
      query =
          launcher.run(
              "sql", "--port", port, "--format=csv", "-c", "SELECT count(*) FROM lineitem");
    } finally {
      demo.process().destroy();
    }
    Launcher.Outcome shown = demo.awaitExit();

    assertThat(shown.err()).startsWith("Building").contains("100%").doesNotContain("WARNING");
    assertThat(shown.out())
        .contains("Time: ", "Motion", "jdbc:arrow-flight-sql://127.0.0.1:" + port)
        .containsPattern("lineitem_1992 +\\| cold")
        .containsPattern("lineitem_1998 +\\| hot");
    assertThat(query)
        .as("it builds only once")
        .isEqualTo(new Launcher.Outcome(0, "count\n60175\n", ""));
    assertThat(temporary).isDirectoryNotContaining("glob:**/skein-demo*");

    Files.writeString(clone.resolve("core/src/main/java/Broken.java"), "not Java");
    Launcher.Outcome stale = launcher.run("--version");
    assertThat(stale.status()).as("it never runs a stale build").isEqualTo(1);
    assertThat(stale.err()).contains("Broken.java", "the build failed");
  }

  private static void copySources(Path from, Path to) throws IOException {
    Files.walkFileTree(
        from,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes)
              throws IOException {
            if (Stream.of("target", ".git", ".tools").anyMatch(directory::endsWith)) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            Files.createDirectories(to.resolve(from.relativize(directory)));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            return FileVisitResult.CONTINUE;
          }
        });
  }
}
