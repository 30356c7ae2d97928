package skein.sql.distribution;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import skein.sql.varying.Varying;

/// Where the rows of a node are.
sealed interface Locus {
  /// Each process that runs the node gets all its rows.
  sealed interface Whole extends Locus {
    Site site();
  }

  /// The node must run in exactly one process.
  record Single(Site site) implements Whole {}

  /// The node gives the same rows in every process that runs it: constants, or replicated tables.
  record Replicated(Site site) implements Whole {}

  /// Each row is on one segment.
  ///
  /// @param keys for each part of the key that was hashed, the columns that hold its value; empty
  ///   if the rows are strewn
  /// @param onlyShard the shard that has all the rows, if one is known to
  record Partitioned(List<ImmutableBitSet> keys, @Nullable Varying<Integer> onlyShard)
      implements Locus {
    static final Partitioned STREWN = new Partitioned(List.of(), null);

    static Partitioned hashedOn(List<Integer> columns) {
      return new Partitioned(columns.stream().map(id -> ImmutableBitSet.of(id)).toList(), null);
    }

    /// For each part of the hash key, the position of one of `columns` that holds it. Null unless
    /// rows that agree in `columns` are sure to be on the same segment.
    @Nullable List<Integer> positionsIn(List<Integer> columns) {
      var positions = new ArrayList<Integer>();
      for (ImmutableBitSet holders : keys) {
        IntStream.range(0, columns.size())
            .filter(position -> holders.get(columns.get(position)))
            .findFirst()
            .ifPresent(positions::add);
      }
      return keys.isEmpty() || positions.size() < keys.size() ? null : positions;
    }

    /// Whether the rows are where hashing `columns`, in that order, would put them.
    boolean isHashedOn(List<Integer> columns) {
      return !keys.isEmpty()
          && keys.size() == columns.size()
          && IntStream.range(0, keys.size()).allMatch(i -> keys.get(i).get(columns.get(i)));
    }

    /// Given that the column `twin` always hashes as `column` does.
    Partitioned withTwin(int column, int twin) {
      return new Partitioned(
          keys.stream().map(holders -> holders.get(column) ? holders.set(twin) : holders).toList(),
          onlyShard);
    }
  }
}
