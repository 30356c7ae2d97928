package skein.sql;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import skein.core.settings.Settings;
import skein.sql.command.Environment;
import skein.sql.parser.SqlText;
import skein.sql.syntax.Statement;

/// One statement, parsed once and compiled for each execution. Threads may share it.
public final class ParsedStatement {
  /// A statement as it was bound to be described, with what its meaning rests on.
  private record Described(BoundStatement bound, long catalogVersion, Settings settings) {}

  private final SqlText.Parsed parsed;
  private final AtomicReference<@Nullable Described> described = new AtomicReference<>();

  ParsedStatement(SqlText.Parsed parsed) {
    this.parsed = parsed;
  }

  /// The statement's text without secrets, for logs and views.
  public String displayText() {
    return parsed.displayText();
  }

  Statement syntax() {
    return parsed.statement();
  }

  int parameterCount() {
    return parsed.parameterCount();
  }

  /// JDBC describes every statement just before it runs it, so the binding is kept for that run.
  void keep(BoundStatement bound, Environment environment) {
    described.set(new Described(bound, environment.catalog().version(), environment.settings()));
  }

  /// What was kept, if it still holds. It is handed out once, because threads cannot share algebra.
  @Nullable BoundStatement take(Environment environment) {
    Described kept = described.getAndSet(null);
    return kept != null
            && kept.catalogVersion() == environment.catalog().version()
            && kept.settings().equals(environment.settings())
        ? kept.bound()
        : null;
  }
}
