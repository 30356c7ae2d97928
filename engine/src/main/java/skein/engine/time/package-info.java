/// The calendar, time zones and interval arithmetic, on values as they are held. Dates are
/// proleptic Gregorian, and year 0 is 1 BC.
@NullMarked
package skein.engine.time;

import org.jspecify.annotations.NullMarked;
