/// Finding rows by their keys, for GROUP BY, joins and runtime filters.
///
/// Every key is first reduced to one long. Where the columns' ranges allow, they are packed into it
/// exactly, and a small enough range indexes an array with no hashing at all. Otherwise the long is
/// a hash, and what it finds is checked against the key. The choice follows the data as it arrives,
/// not statistics.
@NullMarked
package skein.engine.key;

import org.jspecify.annotations.NullMarked;
