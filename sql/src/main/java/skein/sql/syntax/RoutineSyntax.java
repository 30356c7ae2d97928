package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Routine;

/// The parts of the statements about functions.
public interface RoutineSyntax {
  /// @param parameters null if the name alone was written
  record Signature(Name name, @Nullable List<Parameter> parameters) {}

  /// @param name empty if it has none
  record Parameter(
      String name, boolean isInput, boolean isOutput, TypeName type, @Nullable String defaultSql) {}

  /// RETURNS. The columns of a TABLE are among the parameters.
  ///
  /// @param type null for a TABLE
  record Returns(boolean isSet, @Nullable TypeName type) {}

  /// An entry of the list of a function's properties. None is there twice.
  sealed interface Property {}

  record Language(Name name) implements Property {}

  /// The strings after AS.
  record Source(List<String> texts) implements Property {}

  /// The query of RETURN or BEGIN ATOMIC.
  record Inline(String sql) implements Property {}

  record Stability(Routine.Stability level) implements Property {}

  record Strictness(boolean isStrict) implements Property {}

  /// @param schemas null for the caller's, and empty for those of the session that defines it
  record SearchPath(@Nullable List<String> schemas) implements Property {}
}
