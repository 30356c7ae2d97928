/// The [skein.cluster.store.MetaStore]: a small transactional key-value store with history, kept in
/// SQLite by a single process and in etcd by a cluster. It knows nothing of what the keys mean.
@NullMarked
package skein.cluster.store;

import org.jspecify.annotations.NullMarked;
