package skein.sql.syntax;

/// What COMMENT ON names.
public sealed interface Commented {
  record Named(Definition.Kind kind, Name name) implements Commented {}

  /// @param name that of the relation, and then the column's
  record Column(Name name) implements Commented {}

  record Constraint(Name name, Name table) implements Commented {}

  record Function(RoutineSyntax.Signature signature) implements Commented {}

  record Database(Name name) implements Commented {}
}
