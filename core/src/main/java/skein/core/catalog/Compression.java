package skein.core.catalog;

/// How much scan speed a table gives up for size.
public enum Compression {
  LOW,
  MIDDLE,
  HIGH
}
