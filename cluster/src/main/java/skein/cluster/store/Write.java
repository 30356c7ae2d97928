package skein.cluster.store;

import com.google.common.base.Utf8;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.json.Json;

/// Puts or deletes one key.
///
/// @param value null to delete
/// @param lease the lease with which the key ends, or [#NO_LEASE]
public record Write(String key, byte @Nullable [] value, long lease) {
  public static final long NO_LEASE = 0;

  public static Write put(String key, byte[] value) {
    return new Write(key, value, NO_LEASE);
  }

  public static Write putJson(String key, Object value) {
    return put(key, Json.write(value));
  }

  /// Puts a key that is read only for its revision.
  public static Write touch(String key) {
    return put(key, new byte[0]);
  }

  public static Write delete(String key) {
    return new Write(key, null, NO_LEASE);
  }

  public Write under(long leaseId) {
    return new Write(key, value, leaseId);
  }

  public int sizeBytes() {
    return Utf8.encodedLength(key) + (value == null ? 0 : value.length);
  }

  /// Cuts `writes` into groups that each fit one call, with room left for one small write.
  public static List<List<Write>> inGroups(List<Write> writes) {
    var groups = new ArrayList<List<Write>>();
    var group = new ArrayList<Write>();
    long groupBytes = 0;
    for (Write write : writes) {
      if (groups.isEmpty()
          || group.size() == MetaStore.MAX_OPERATIONS - 1
          || groupBytes + write.sizeBytes() > MetaStore.MAX_WRITE_BYTES - 1024) {
        group = new ArrayList<>();
        groups.add(group);
        groupBytes = 0;
      }
      group.add(write);
      groupBytes += write.sizeBytes();
    }
    return groups;
  }
}
