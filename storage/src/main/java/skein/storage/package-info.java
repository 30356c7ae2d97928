/// The rows of one shard: [skein.storage.ShardStore].
@NullMarked
package skein.storage;

import org.jspecify.annotations.NullMarked;
