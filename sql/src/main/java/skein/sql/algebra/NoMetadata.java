package skein.sql.algebra;

import com.google.common.collect.ImmutableList;
import java.util.Set;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Answers "unknown" to what Calcite's builders ask in passing. The default handlers are compiled
/// on first use, which takes longer than most queries run, and estimates are made after the
/// rewrites anyway.
final class NoMetadata extends RelMetadataQuery {
  @Override
  public Double getMinRowCount(RelNode relation) {
    return 0.0;
  }

  @Override
  public Double getMaxRowCount(RelNode relation) {
    return Double.POSITIVE_INFINITY;
  }

  @Override
  public @Nullable Boolean areColumnsUnique(
      RelNode relation, ImmutableBitSet columns, boolean ignoreNulls) {
    return null;
  }

  @Override
  public @Nullable Set<ImmutableBitSet> getUniqueKeys(RelNode relation, boolean ignoreNulls) {
    return null;
  }

  @Override
  public RelOptPredicateList getPulledUpPredicates(RelNode relation) {
    return RelOptPredicateList.EMPTY;
  }

  @Override
  public ImmutableList<RelCollation> collations(RelNode relation) {
    return ImmutableList.of();
  }
}
