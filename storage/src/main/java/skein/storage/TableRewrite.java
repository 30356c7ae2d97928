package skein.storage;

import java.util.List;
import skein.engine.block.RowGroup;
import skein.engine.pipeline.Cancellation;
import skein.storage.part.ColdObject;

/// The sole right to replace a table's parts, used by one thread. Each replacement is atomic and
/// durable, and changes what no snapshot sees. It fails with 42P01 if the table was dropped.
public interface TableRewrite extends AutoCloseable {
  /// The committed parts when the rewrite began, less those that it has replaced.
  List<PartInfo> parts();

  /// All rows of a part, hot or cold, whenever they were committed. Reading them leaves the cache
  /// as it is.
  List<RowGroup> rowGroups(PartInfo part);

  /// Logs that an object is about to be written. Unless [#replaceWithCold] names it before this
  /// rewrite is closed, it is offered to [ShardStore#collectColdObjects], also after a crash.
  void announceUpload(String location);

  /// Replaces `parts`, hot or cold, by one cold part.
  ///
  /// @param object announced and complete; its [PartReader] numbers the [#rowGroups] of `parts`,
  ///   one part after the other, from 0, and gives the same rows in the same order
  void replaceWithCold(List<PartInfo> parts, ColdObject object);

  /// Replaces a cold part by hot ones.
  void promote(PartInfo part, Cancellation cancellation);

  @Override
  void close();
}
