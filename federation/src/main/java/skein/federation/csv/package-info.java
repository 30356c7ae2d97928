/// Reads CSV files for COPY, by PostgreSQL's rules.
///
/// [skein.federation.csv.LayoutDetector] looks at the top of the file,
/// [skein.federation.csv.Stretches] cuts the rest into one run of whole rows for each worker,
/// [skein.federation.csv.RecordReader] finds their fields, and [skein.federation.csv.StretchParser]
/// makes vectors of them. Nothing is guessed: where a file has two readings, the error names the
/// option that chooses one.
@NullMarked
package skein.federation.csv;

import org.jspecify.annotations.NullMarked;
