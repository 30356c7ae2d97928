/// What operators do when their rows outgrow memory. Each asks its [skein.engine.spill.Allowance]
/// as it grows, and when that refuses, writes rows to a file that has no name.
///
/// A *round* counts how often rows have been partitioned: an operator on a plan's rows is in round
/// 0, and one on a partition of them in round 1.
@NullMarked
package skein.engine.spill;

import org.jspecify.annotations.NullMarked;
