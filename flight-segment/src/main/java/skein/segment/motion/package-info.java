/// Moves rows between the instances of two slices. A sender's [skein.segment.motion.MotionSink]
/// collects rows into batches and puts them into one [skein.segment.motion.MotionChannel] for each
/// receiver, which ends in that receiver's [skein.segment.motion.Mailbox]. Within a process the
/// batch itself is handed over.
///
/// Every channel is bounded, so a sender waits for its slowest receiver. That cannot deadlock: the
/// slices form a tree, all instances of a slice read their motions in the same order, an instance
/// closes a motion that it skips, and no channel takes room from another. So the motion that the
/// hindmost instance reads has only receivers that are reading it or are done with it. The senders
/// of a merge are read unevenly, but each has consumed all its input before its first row.
@NullMarked
package skein.segment.motion;

import org.jspecify.annotations.NullMarked;
