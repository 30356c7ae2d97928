package skein.app.command;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/// A command succeeds by returning and fails by throwing.
public abstract class Subcommand implements Callable<Integer> {
  static final int DEFAULT_PORT = 7350;
  static final String LOOPBACK = "127.0.0.1";

  @Spec private @Nullable CommandSpec spec;

  protected abstract void run() throws Exception;

  @Override
  public final Integer call() throws Exception {
    run();
    out().flush();
    return 0;
  }

  /// For results.
  protected final PrintWriter out() {
    return requireNonNull(spec).commandLine().getOut();
  }

  /// For progress.
  protected final PrintWriter err() {
    return requireNonNull(spec).commandLine().getErr();
  }

  protected final void checkUsage(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(requireNonNull(spec).commandLine(), message);
    }
  }
}
