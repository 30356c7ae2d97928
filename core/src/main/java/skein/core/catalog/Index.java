package skein.core.catalog;

import java.util.List;

/// An index of a table. Each partition has one of its own for every index of its parent.
///
/// @param name shares the names of its table's schema with relations; it can change, so storage
///   knows an index by `hashed` and `columnIds`
/// @param inherited whether it stands for an index of the parent
public record Index(
    String name, Kind kind, boolean hashed, List<Integer> columnIds, boolean inherited) {
  public enum Kind {
    /// A name for the minimum and maximum that each block keeps of every column in any case.
    BLOCK_RANGE,
    PLAIN,
    /// Made by CREATE UNIQUE INDEX.
    UNIQUE,
    UNIQUE_CONSTRAINT,
    PRIMARY_KEY
  }

  /// A unique key includes the distribution key and all partition keys, so equal keys meet in one
  /// shard of one table. A key with a NULL equals no other.
  public boolean isUnique() {
    return kind == Kind.UNIQUE || isConstraint();
  }

  public boolean isConstraint() {
    return kind == Kind.UNIQUE_CONSTRAINT || kind == Kind.PRIMARY_KEY;
  }

  public Index withName(String changed) {
    return new Index(changed, kind, hashed, columnIds, inherited);
  }

  public Index withInherited(boolean changed) {
    return new Index(name, kind, hashed, columnIds, changed);
  }
}
