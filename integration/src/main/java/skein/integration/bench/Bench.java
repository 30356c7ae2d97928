package skein.integration.bench;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;
import skein.app.Skein;

@Command(
    name = "skein bench",
    description = "Runs a benchmark, and checks its answers.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false,
    scope = ScopeType.INHERIT,
    versionProvider = Skein.Version.class,
    subcommands = {
      TpchCommand.class,
      TpcdsCommand.class,
      OltpCommand.class,
      CrashCommand.class,
      SqlLogicCommand.class,
      FuzzCommand.class
    })
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) {
    System.exit(Skein.execute(new CommandLine(new Bench()), arguments));
  }
}
