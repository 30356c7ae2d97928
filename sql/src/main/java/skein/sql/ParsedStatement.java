package skein.sql;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.settings.Settings;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.parser.SqlText;
import skein.sql.syntax.Statement;
import skein.sql.syntax.Utility;

/// One statement, parsed once and compiled for each execution. Threads may share it.
public final class ParsedStatement {
  /// What the syntax alone tells of a statement. EXPLAIN is of the kind of what it explains.
  public enum Kind {
    /// COMMIT, ROLLBACK and ROLLBACK TO, which a failed transaction still takes.
    TRANSACTION_END,
    /// The other statements about transactions, settings and LOCK. They fix no snapshot.
    SESSION,
    /// Only reads.
    QUERY,
    WRITE
  }

  /// A statement as it was bound to be described, with what its meaning rests on.
  private record Described(BoundStatement bound, long catalogVersion, Settings settings) {}

  /// What all statements of one shape have in common.
  record Outline(Kind kind, int parameterCount) {
    static Outline of(SqlText.Parsed parsed) {
      return new Outline(ParsedStatement.kind(parsed.statement()), parsed.parameterCount());
    }
  }

  private final Outline outline;
  private final String displayText;
  private final Supplier<SqlText.Parsed> syntax;
  private final PlanCache.@Nullable Entry cached;
  private final AtomicReference<@Nullable Described> described = new AtomicReference<>();

  ParsedStatement(SqlText.Parsed parsed) {
    this.outline = Outline.of(parsed);
    this.displayText = parsed.displayText();
    this.syntax = () -> parsed;
    this.cached = null;
  }

  /// One that is parsed only if the cache cannot serve it.
  ParsedStatement(Outline outline, PlanCache.Entry cached) {
    this.outline = outline;
    this.displayText = cached.shape.displayText();
    this.syntax = Suppliers.memoize(() -> SqlText.statement(cached.shape.sql()));
    this.cached = cached;
  }

  /// The statement's text without secrets, for logs and views.
  public String displayText() {
    return displayText;
  }

  /// What the statement does to the transaction, if it is such a statement. This needs no
  /// environment, and so works in a transaction that has failed.
  public Command.@Nullable Control control() {
    return cached == null && syntax() instanceof Utility.Transaction(Command.Control control)
        ? control
        : null;
  }

  public Kind kind() {
    return outline.kind();
  }

  private static Kind kind(Statement statement) {
    return switch (statement) {
      case Utility.Transaction(Command.Control.Commit _),
          Utility.Transaction(Command.Control.Rollback _),
          Utility.Transaction(Command.Control.RollbackTo _) ->
          Kind.TRANSACTION_END;
      case Utility.Transaction _,
          Utility.DefaultModes _,
          Utility.Assign _,
          Utility.ResetAll _,
          Utility.Show _,
          Utility.Lock _ ->
          Kind.SESSION;
      case Statement.Select _ -> Kind.QUERY;
      case Statement.Explain explain -> kind(explain.statement());
      default -> Kind.WRITE;
    };
  }

  Statement syntax() {
    return syntax.get().statement();
  }

  List<String> hints() {
    return syntax.get().hints();
  }

  PlanCache.@Nullable Entry cached() {
    return cached;
  }

  int parameterCount() {
    return outline.parameterCount();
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
