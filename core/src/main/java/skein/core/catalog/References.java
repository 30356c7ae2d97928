package skein.core.catalog;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the names in stored SQL meant when it was written. They keep that meaning, whatever is
/// renamed, added or created later.
///
/// @param searchPath the schemas in which the names were looked up
public record References(List<String> searchPath, List<Source> sources, List<Called> calls) {
  public static final References NONE = new References(List.of(), List.of(), List.of());

  /// A relation, with the name and the columns that it had.
  public record Source(long relationId, QualifiedName name, List<SourceColumn> columns) {}

  /// @param used whether the SQL refers to it; if not, it may have been dropped or retyped since
  public record SourceColumn(int id, String name, boolean used) {}

  /// A function, with the name that it had.
  public record Called(long routineId, QualifiedName name) {}

  /// The ids of the relations and of the functions.
  public List<Long> ids() {
    return Stream.concat(
            sources.stream().map(Source::relationId), calls.stream().map(Called::routineId))
        .toList();
  }

  public @Nullable Long relationId(QualifiedName name) {
    return sources.stream()
        .filter(source -> source.name().equals(name))
        .map(Source::relationId)
        .findFirst()
        .orElse(null);
  }

  public References withSources(List<Source> changed) {
    return new References(searchPath, changed, calls);
  }
}
