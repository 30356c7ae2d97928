/// The write-ahead log: the one file that says what a shard holds. It starts with a checkpoint,
/// which is made of ordinary records, and a new checkpoint replaces the file. `docs/formats.md`
/// lists the bytes.
@NullMarked
package skein.storage.log;

import org.jspecify.annotations.NullMarked;
