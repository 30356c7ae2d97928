package skein.integration.bench.answers;

import com.google.common.collect.ImmutableList;
import java.util.List;

/// Types whose values can be compared with each other. Values are few, so that they often match,
/// and small and binary fractions, so that arithmetic on them is exact in any order.
enum Family {
  NUMBER("smallint", "int", "int", "bigint", "numeric(8,2)", "numeric(20,1)", "float8"),
  TEXT("text", "text", "varchar(5)"),
  TIME("date", "timestamp"),
  TRUTH("boolean");

  /// Numbers come up most.
  private static final List<Family> WEIGHTED =
      List.of(NUMBER, NUMBER, NUMBER, NUMBER, NUMBER, TEXT, TEXT, TIME, TRUTH);

  private final ImmutableList<String> types;

  Family(String... types) {
    this.types = ImmutableList.copyOf(types);
  }

  static Family any(Dice dice) {
    return dice.pick(WEIGHTED);
  }

  String type(Dice dice) {
    return dice.pick(types);
  }

  /// A value of one of the family's types, which is not NULL.
  String literal(Dice dice, String type) {
    return switch (this) {
      case NUMBER -> (dice.below(8) - 2) + (type.contains("int") ? "" : dice.maybe(25, ".5"));
      case TEXT -> "'" + dice.pick("", "a", "a", "b", "ab", "abc", "B", "a ", "é", "zz") + "'";
      case TIME ->
          type
              + " '2026-0"
              + (1 + dice.below(2))
              + "-0"
              + (1 + dice.below(4))
              + (type.equals("date") ? "" : dice.maybe(40, " 12:00"))
              + "'";
      case TRUTH -> dice.pick("true", "false");
    };
  }
}
