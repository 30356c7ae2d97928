package skein.core.plan;

/// What the rounds of a [PlanNode.Loop] work on, and what it returns.
public enum LoopKind {
  /// A recursive query. It returns its input and the result of each round. A round works on the
  /// rows that were returned last, until there are none.
  UNION_ALL,
  /// The same, without the rows that have been returned before.
  UNION,
  /// Each round works on one row of the input. It returns the results of the rounds.
  EACH_ROW
}
