/// Turns one column of one row group into bytes and back: [skein.storage.encoding.BlockCodec].
///
/// Every column comes down to streams of 64-bit integers, plus the bytes of its strings. Each
/// stream takes the encoding that suits a sample of it. An encoding's own output is more streams,
/// which choose again, so that chains such as run length, then delta, then bit packing arise by
/// themselves. `docs/formats.md` lists the bytes.
@NullMarked
package skein.storage.encoding;

import org.jspecify.annotations.NullMarked;
