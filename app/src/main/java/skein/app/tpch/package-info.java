/// The TPC-H workload, which the demo and the benchmark share: its data, schema and queries.
@NullMarked
package skein.app.tpch;

import org.jspecify.annotations.NullMarked;
