/// Parquet objects that any program can read, and that Skein reads back by column chunk.
///
/// parquet-java writes them. Reading goes from the pages straight to vectors, guided by the
/// [skein.federation.parquet.ParquetLayout] that writing returns, so it never fetches a footer.
@NullMarked
package skein.federation.parquet;

import org.jspecify.annotations.NullMarked;
