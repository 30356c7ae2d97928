package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;

/// The keys that a partition takes, as written.
public sealed interface Bound {
  Position at();

  /// MINVALUE and MAXVALUE appear as column names.
  record Range(List<Expression> from, List<Expression> to, Position at) implements Bound {}

  record Listed(List<Expression> values, Position at) implements Bound {}

  record Hashed(int modulus, int remainder, Position at) implements Bound {}

  record Default(Position at) implements Bound {}

  /// Greenplum's START, END and EVERY. An end that is missing is that of the neighbouring range.
  record Steps(@Nullable End start, @Nullable End end, @Nullable Expression every, Position at)
      implements Bound {}

  record End(Expression value, boolean isInclusive) {}
}
