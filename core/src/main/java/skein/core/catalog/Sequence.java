package skein.core.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;

/// A generator of numbers. Its counter is kept outside the catalog under `id`, and starts at
/// `first`; a restart gives the sequence a new id, so that it can be rolled back.
///
/// @param start where a plain RESTART goes
/// @param cache how many values were asked to be handed out at once
/// @param owner the column with which the sequence is dropped
public record Sequence(
    long id,
    QualifiedName name,
    SqlType type,
    long first,
    long start,
    long increment,
    long min,
    long max,
    long cache,
    boolean cycles,
    @Nullable Owner owner)
    implements Relation {

  public record Owner(long tableId, int columnId) {}

  @Override
  public List<Column> columns() {
    return List.of();
  }

  public Sequence withName(QualifiedName changed) {
    return new Sequence(id, changed, type, first, start, increment, min, max, cache, cycles, owner);
  }

  public Sequence withOwner(@Nullable Owner changed) {
    return new Sequence(id, name, type, first, start, increment, min, max, cache, cycles, changed);
  }

  public Sequence restarted(long newId, long value) {
    return new Sequence(newId, name, type, value, start, increment, min, max, cache, cycles, owner);
  }
}
