package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A partition, or with EVERY a run of them, in Greenplum's classic syntax.
public record ClassicPartition(
    @Nullable Name name,
    Bound bound,
    List<TableClause> clauses,
    List<ClassicPartition> subpartitions) {}
