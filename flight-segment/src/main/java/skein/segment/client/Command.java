package skein.segment.client;

/// One statement of a transaction, or one try of it.
///
/// @param beganMillis when the transaction began; the youngest in a deadlock is rolled back
/// @param number rises within the transaction
/// @param isFirstToWrite whether no earlier command holds rows, or locks other than ACCESS SHARE
public record Command(String transaction, long beganMillis, int number, boolean isFirstToWrite) {}
