package skein.engine.function;

import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;

/// What the choice among the functions of one name looks at.
public interface Candidate {
  /// The type wanted for an argument, or null if any will do.
  @Nullable TypeKind parameter(int argument);
}
