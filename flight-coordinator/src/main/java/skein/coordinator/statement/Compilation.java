package skein.coordinator.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import skein.core.catalog.Catalog;
import skein.sql.command.Command;
import skein.sql.command.Environment;

/// A compiled statement that can be compiled again for another catalog, with the same new ids.
final class Compilation {
  private final Function<Environment, Command> compiler;
  private final Environment environment;
  private final List<Long> ids = new ArrayList<>();
  private final Command command;

  Compilation(Function<Environment, Command> compiler, Environment environment) {
    this.compiler = compiler;
    this.environment = environment;
    command = against(environment.catalog());
  }

  Command command() {
    return command;
  }

  Command against(Catalog catalog) {
    var used = new AtomicInteger();
    return compiler.apply(
        Services.replacing(environment, catalog, () -> id(used.getAndIncrement())));
  }

  private long id(int index) {
    if (index == ids.size()) {
      ids.add(environment.newIds().getAsLong());
    }
    return ids.get(index);
  }
}
