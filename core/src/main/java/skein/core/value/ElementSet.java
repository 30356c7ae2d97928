package skein.core.value;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;

/// The elements of an array, to be searched. NULL is never found.
public final class ElementSet {
  /// Up to this many elements or searches, comparing with each element is quicker than hashing.
  private static final int SCANNED = 12;

  private final TypeKind kind;
  private final PackedList elements;
  private final @Nullable Set<@Nullable Datum> identities;

  /// @param searches about how many there will be
  public ElementSet(TypeKind kind, PackedList elements, int searches) {
    this.kind = kind;
    this.elements = elements;
    this.identities =
        Math.min(elements.size(), searches) <= SCANNED ? null : identities(kind, elements);
  }

  private static Set<@Nullable Datum> identities(TypeKind kind, PackedList elements) {
    var all = new HashSet<@Nullable Datum>();
    for (Datum element : elements.values(kind)) {
      all.add(element == null ? null : ValueOrder.identity(kind, element));
    }
    return all;
  }

  public boolean contains(@Nullable Datum value) {
    if (value == null) {
      return false;
    }
    return identities == null
        ? elements.indexOf(kind, value, 0) >= 0
        : identities.contains(ValueOrder.identity(kind, value));
  }

  public boolean hasNull() {
    return identities == null ? elements.hasNull() : identities.contains(null);
  }
}
