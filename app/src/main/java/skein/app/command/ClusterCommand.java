package skein.app.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import skein.app.cluster.LocalCluster;
import skein.app.cluster.Member;
import skein.core.json.Json;

@Command(
    name = "cluster",
    description = "Runs etcd, coordinators and segments as separate processes on this machine.",
    subcommands = {ClusterUpCommand.class, ClusterCommand.Status.class, ClusterCommand.Down.class})
public final class ClusterCommand {
  @Command(name = "status", description = "Lists the processes, and whether each is up or down.")
  static final class Status extends Subcommand {
    private static final String ROW = "%-12s %-14s %8s %6s  %s%n";

    @Mixin final DataOption data = new DataOption();

    @Option(names = "--json", description = "Print an array of objects.")
    private boolean json;

    record Line(String role, String name, @Nullable Long pid, int port, String state) {
      static Line of(Member member) {
        Long pid = member.process().map(ProcessHandle::pid).orElse(null);
        String state = pid == null ? "down" : "up";
        return new Line(member.role().toString(), member.name(), pid, member.port(), state);
      }
    }

    @Override
    protected void run() throws IOException {
      List<Line> lines =
          LocalCluster.open(data.directory()).members().stream().map(Line::of).toList();
      if (json) {
        out().println(new String(Json.write(lines), UTF_8));
        return;
      }
      out().printf(ROW, "role", "name", "pid", "port", "state");
      for (Line line : lines) {
        out()
            .printf(
                ROW,
                line.role(),
                line.name(),
                Objects.toString(line.pid(), "-"),
                line.port(),
                line.state());
      }
    }
  }

  @Command(name = "down", description = "Stops the processes. The data stays.")
  static final class Down extends Subcommand {
    @Mixin final DataOption data = new DataOption();

    @Override
    protected void run() throws IOException, InterruptedException {
      LocalCluster.open(data.directory()).down();
    }
  }
}
