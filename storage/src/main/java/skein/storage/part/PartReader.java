package skein.storage.part;

import java.util.List;
import skein.core.catalog.Column;
import skein.engine.vector.Vector;

/// Decodes the blocks of one part, wherever its bytes are. Caching and bounds are not its job. It
/// holds nothing that needs closing, and any number of threads may call it at once.
public interface PartReader {
  /// The values of `columns` in one row group, in that order. The caller keeps the arrays. Text
  /// with few distinct values comes with a pool that holds each once.
  ///
  /// @param columns matched by id; the part stores them all
  /// @throws SqlError XX001 if the bytes are damaged
  List<Vector> read(int group, List<Column> columns);
}
