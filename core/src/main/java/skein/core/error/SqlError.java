package skein.core.error;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// A failure to report to the user. Its message starts with the SQLSTATE in brackets, because
/// Flight clients show only the text.
public final class SqlError extends RuntimeException {
  /// A place in the statement's text. Lines and columns count from 1.
  public record Position(int line, int column) {}

  /// All that a user is told, as data that can cross the network.
  public record Report(
      SqlState state,
      String reason,
      @Nullable Position position,
      @Nullable String context,
      @Nullable String hint) {}

  private final SqlState state;
  private final String reason;
  private @Nullable Position position;
  private @Nullable String context;
  private @Nullable String hint;

  private SqlError(SqlState state, String reason) {
    this.state = state;
    this.reason = reason;
  }

  @FormatMethod
  public static SqlError of(SqlState state, String format, @Nullable Object... arguments) {
    return new SqlError(state, String.format(Locale.ROOT, format, arguments));
  }

  public static SqlError of(Report report) {
    var error = new SqlError(report.state(), report.reason());
    error.position = report.position();
    error.context = report.context();
    error.hint = report.hint();
    return error;
  }

  /// For SQL that is valid in PostgreSQL but not supported here; `feature` names it.
  public static SqlError unsupported(String feature) {
    return of(SqlState.FEATURE_NOT_SUPPORTED, "%s is not supported", feature);
  }

  /// The error among the causes of `failure`, or else the one that describes it best.
  public static SqlError from(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      switch (cause) {
        case SqlError error -> {
          return error;
        }
        case OutOfMemoryError _ -> {
          return of(SqlState.OUT_OF_MEMORY, "out of memory").causedBy(failure);
        }
        case StackOverflowError _ -> {
          return of(SqlState.STATEMENT_TOO_COMPLEX, "statement is nested too deeply");
        }
        default -> {}
      }
    }
    return of(SqlState.INTERNAL_ERROR, "internal error: %s", failure).causedBy(failure);
  }

  /// Sets the position, unless a more exact one was set already.
  @CanIgnoreReturnValue
  public SqlError at(Position where) {
    if (position == null) {
      position = where;
    }
    return this;
  }

  /// Says what was being done, such as the file, line and column of a COPY.
  @CanIgnoreReturnValue
  @FormatMethod
  public SqlError context(String format, @Nullable Object... arguments) {
    context = String.format(Locale.ROOT, format, arguments);
    return this;
  }

  @CanIgnoreReturnValue
  @FormatMethod
  public SqlError hint(String format, @Nullable Object... arguments) {
    hint = String.format(Locale.ROOT, format, arguments);
    return this;
  }

  @CanIgnoreReturnValue
  public SqlError causedBy(Throwable cause) {
    initCause(cause);
    return this;
  }

  public SqlState state() {
    return state;
  }

  public Report report() {
    return new Report(state, reason, position, context, hint);
  }

  @Override
  public String getMessage() {
    var message = new StringBuilder("[" + state.code() + "] " + reason);
    if (position != null) {
      message.append(" (line " + position.line() + ", column " + position.column() + ")");
    }
    if (context != null) {
      message.append("\nCONTEXT: ").append(context);
    }
    if (hint != null) {
      message.append("\nHINT: ").append(hint);
    }
    return message.toString();
  }
}
