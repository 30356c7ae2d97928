package skein.storage;

import java.util.List;
import skein.storage.part.ColdObject;

/// The sole right to replace a table's parts, used by one thread. Each replacement is atomic and
/// durable, changes what no snapshot sees, and leaves out the rows that were deleted up to the
/// floor. It fails with 42P01 if the table was dropped.
public interface TableRewrite extends AutoCloseable {
  /// The committed parts when the rewrite began, less those that it has replaced.
  List<PartInfo> parts();

  /// Replaces `parts`, hot or cold, by one cold part. It logs `location` before the upload starts,
  /// so that after a failure or a crash it is offered to [ShardStore#collectColdObjects].
  void demote(List<PartInfo> parts, String location, ColdObject.Upload upload);

  /// Replaces a cold part by hot ones.
  void promote(PartInfo part);

  @Override
  void close();
}
