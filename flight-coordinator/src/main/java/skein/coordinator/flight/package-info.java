/// The Arrow Flight door: Flight SQL for drivers, and plain SQL text and table paths for scripts.
/// It translates calls for the statement layer and decides nothing about SQL itself.
///
/// Every kind of statement is accepted on both the query and the update path, because drivers
/// choose between them without looking at the SQL. On the query path a statement without rows is
/// finished inside GetFlightInfo, since a client may never redeem its ticket; a query runs inside
/// DoGet.
@NullMarked
package skein.coordinator.flight;

import org.jspecify.annotations.NullMarked;
