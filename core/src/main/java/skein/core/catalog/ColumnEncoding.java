package skein.core.catalog;

import skein.core.type.TypeKind;

/// A step of a column's encoding chain. A chain is [#NONE] alone, or else at most one step that
/// encodes values followed by at most one that compresses bytes.
public enum ColumnEncoding {
  NONE,
  BITPACK,
  DELTA,
  RUN_LENGTH,
  DICTIONARY,
  XOR,
  LZ4,
  ZSTD;

  public boolean compressesBytes() {
    return this == LZ4 || this == ZSTD;
  }

  /// Whether the step can be used on values of a kind.
  public boolean suits(TypeKind kind) {
    return switch (this) {
      case BITPACK, DELTA -> !kind.isBytes() && !kind.isFloat();
      case XOR -> kind.isFloat();
      case NONE, RUN_LENGTH, DICTIONARY, LZ4, ZSTD -> true;
    };
  }
}
