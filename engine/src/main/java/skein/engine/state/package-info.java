/// The running values of aggregates. A group's state is a few adjacent longs: its row count and a
/// word for each aggregate. Whatever is rare (NULL arguments, sums past 64 bits, text) lives in
/// side arrays that exist only once they are needed.
@NullMarked
package skein.engine.state;

import org.jspecify.annotations.NullMarked;
