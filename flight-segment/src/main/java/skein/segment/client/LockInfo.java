package skein.segment.client;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.LockMode;

/// A lock that a transaction holds in a segment, or waits for.
///
/// @param transaction null for a statement that only reads, outside any transaction
/// @param mode null for some rows or a unique key
/// @param blockers the transactions that it waits for; empty once it is granted
public record LockInfo(
    int segment,
    @Nullable String transaction,
    long tableId,
    @Nullable LockMode mode,
    boolean granted,
    List<String> blockers) {}
