package skein.sql.hint;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.util.Set;
import java.util.stream.Stream;

/// One hint. It names tables by their aliases, and a join by all the tables in it.
public sealed interface Hint {
  /// As it was written.
  String text();

  /// The tables that it names.
  Set<String> tables();

  /// What a [Choice] is about.
  enum Topic {
    SCAN,
    JOIN,
    MOTION
  }

  enum Way {
    SEQ_SCAN(Topic.SCAN),
    INDEX_SCAN(Topic.SCAN),
    HASH_JOIN(Topic.JOIN),
    MERGE_JOIN(Topic.JOIN),
    NEST_LOOP(Topic.JOIN),
    BROADCAST(Topic.MOTION),
    REDISTRIBUTE(Topic.MOTION),
    GATHER(Topic.MOTION);

    final Topic topic;

    Way(Topic topic) {
      this.topic = topic;
    }
  }

  /// Demands or forbids a way to scan a table, to make a join, or to move a join's input.
  ///
  /// @param indexes the only ones that an index scan may use; empty for any
  record Choice(String text, Way way, boolean forbids, Set<String> tables, Set<String> indexes)
      implements Hint {}

  /// Corrects the estimate of a table's or a join's rows.
  record Rows(String text, Set<String> tables, double factor, double addend) implements Hint {
    public double correct(double estimate) {
      return Math.max(estimate * factor + addend, 1);
    }
  }

  /// Joins some tables first, and in this order.
  record Leading(String text, Order order) implements Hint {
    @Override
    public Set<String> tables() {
      return order.tables().collect(toImmutableSet());
    }
  }

  sealed interface Order {
    default Stream<String> tables() {
      return switch (this) {
        case Single(String table) -> Stream.of(table);
        case Joined(Order outer, Order inner, _) -> Stream.concat(outer.tables(), inner.tables());
      };
    }
  }

  record Single(String table) implements Order {}

  /// @param isDirected whether `outer` must probe and `inner` build
  record Joined(Order outer, Order inner, boolean isDirected) implements Order {}

  record Invalid(String text, String fault) implements Hint {
    @Override
    public Set<String> tables() {
      return Set.of();
    }
  }
}
