package skein.core.catalog;

import com.google.common.base.Joiner;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;

/// A function that a user has defined. Those of one name differ in the types of their parameters.
///
/// @param isStrict whether a NULL argument gives NULL, or no rows, without the body being run
/// @param references those of the defaults, of a result's row type and of a [Bound] body
public record Routine(
    long id,
    QualifiedName name,
    List<Parameter> parameters,
    Result result,
    boolean returnsSet,
    Body body,
    boolean isStrict,
    Stability stability,
    References references)
    implements SchemaMember {

  /// @param name empty if it has none
  public record Parameter(String name, SqlType type, @Nullable String defaultSql) {}

  public enum Stability {
    IMMUTABLE,
    STABLE,
    VOLATILE
  }

  public sealed interface Result {}

  /// @param name that of the only OUT parameter, or else empty
  public record Value(String name, SqlType type) implements Result {}

  /// Several OUT parameters, or the columns of RETURNS TABLE.
  public record Fields(List<Value> values) implements Result {}

  /// A row of a relation, with the columns that it has at the time of the call.
  ///
  /// @param relation its name among the references
  public record RowOf(QualifiedName relation) implements Result {}

  public sealed interface Body {}

  public sealed interface Sql extends Body {
    String sql();
  }

  /// A query in quotes, whose names are looked up at each call.
  ///
  /// @param searchPath null for the caller's
  public record Quoted(String sql, @Nullable List<String> searchPath) implements Sql {}

  /// The query of RETURN or BEGIN ATOMIC, whose names keep their meaning as a view's do.
  ///
  /// @param function the name that the function had, by which the query may qualify parameters
  public record Bound(String sql, String function) implements Sql {}

  /// A static method.
  ///
  /// @param jar the SHA-256 of the jar, in hexadecimal
  public record Java(String jar, String className, String methodName) implements Body {}

  public List<SqlType> parameterTypes() {
    return parameters.stream().map(Parameter::type).toList();
  }

  /// Those of the result, unless that is a [RowOf].
  public List<Value> resultValues() {
    return switch (result) {
      case Value value -> List.of(value);
      case Fields fields -> fields.values();
      case RowOf _ -> List.of();
    };
  }

  /// Whether it can be called only in FROM.
  public boolean returnsRows() {
    return returnsSet || !(result instanceof Value);
  }

  /// Its name and parameters, as messages show them.
  public String signature() {
    return name.name() + "(" + Joiner.on(", ").join(parameterTypes()) + ")";
  }

  public Routine withName(QualifiedName changed) {
    return new Routine(
        id, changed, parameters, result, returnsSet, body, isStrict, stability, references);
  }

  public Routine withBody(Body changed) {
    return new Routine(
        id, name, parameters, result, returnsSet, changed, isStrict, stability, references);
  }

  public Routine withReferences(References changed) {
    return new Routine(
        id, name, parameters, result, returnsSet, body, isStrict, stability, changed);
  }
}
