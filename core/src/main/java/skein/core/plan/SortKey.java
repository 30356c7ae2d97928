package skein.core.plan;

/// One column of an ORDER BY.
public record SortKey(int column, boolean descending, boolean nullsFirst) {
  /// With NULLs last.
  public static SortKey ascending(int column) {
    return new SortKey(column, false, false);
  }

  /// The same order, of another column.
  public SortKey on(int other) {
    return new SortKey(other, descending, nullsFirst);
  }
}
