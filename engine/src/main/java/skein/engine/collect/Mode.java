package skein.engine.collect;

import static java.util.Objects.requireNonNull;

import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;

/// The first of the most frequent values.
record Mode(TypeKind kind) implements Collector {
  @Override
  public boolean keepsValues() {
    return false;
  }

  @Override
  public Datum collect(GroupRows rows) {
    Datum current = requireNonNull(rows.get(0, 0));
    Datum best = current;
    long count = 0;
    long bestCount = 0;
    for (long position = 0; position < rows.size(); position++) {
      Datum value = requireNonNull(rows.get(0, position));
      if (ValueOrder.compare(kind, value, current) != 0) {
        current = value;
        count = 0;
      }
      if (++count > bestCount) {
        best = current;
        bestCount = count;
      }
    }
    return best;
  }
}
