package skein.storage.part;

/// Rows that every snapshot from `timestamp` on sees in full, but for deletes.
public record Committed<T extends StoredRows>(T rows, long timestamp) {}
