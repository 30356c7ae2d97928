package skein.storage.part;

import java.util.List;
import skein.storage.index.IndexKey;
import skein.storage.index.RowIndex;
import skein.storage.index.Searchable;

/// Immutable rows of one table, whoever may see them: a part, or a run of the stash.
public interface StoredRows {
  long rowCount();

  Layout layout();

  List<StoredGroup> groups();

  /// The same as [#groups], for one pass that should not push other blocks out of the cache.
  List<StoredGroup> uncachedGroups();

  /// For a few searches.
  Searchable searchable(IndexKey key);

  /// For reading many keys in order.
  RowIndex index(IndexKey key);
}
