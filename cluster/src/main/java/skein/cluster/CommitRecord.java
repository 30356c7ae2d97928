package skein.cluster;

import java.util.List;

/// Says that a transaction committed, at the revision that created the record's key.
///
/// @param segments those that may not have logged the outcome yet
record CommitRecord(List<Integer> segments) {}
