package skein.coordinator.statement;

import java.util.List;
import java.util.stream.Collectors;

/// Writes names into SQL text.
public final class Identifiers {
  private Identifiers() {}

  /// A qualified name that means exactly its parts.
  public static String quoted(List<String> parts) {
    return parts.stream()
        .map(name -> '"' + name.replace("\"", "\"\"") + '"')
        .collect(Collectors.joining("."));
  }
}
