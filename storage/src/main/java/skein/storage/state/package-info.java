/// What a shard holds, and the one way to change it. [skein.storage.state.ShardState] applies a log
/// record alike when it is made and when it is replayed, so the two cannot drift apart.
@NullMarked
package skein.storage.state;

import org.jspecify.annotations.NullMarked;
