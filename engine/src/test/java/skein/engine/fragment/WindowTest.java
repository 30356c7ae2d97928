package skein.engine.fragment;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import skein.core.plan.AggregateCall;
import skein.core.plan.PlanNode;
import skein.core.plan.SortKey;
import skein.core.plan.WindowCall;
import skein.core.plan.WindowCall.Bound;
import skein.core.plan.WindowCall.Exclusion;
import skein.core.plan.WindowCall.Kind;
import skein.core.type.SqlType;
import skein.core.value.Datum;

class WindowTest {
  private static final SqlType NUMBER = SqlType.BIGINT;

  /// A partition, an order with ties, a value with NULLs, and an order without ties.
  private static final List<SqlType> TYPES = List.of(NUMBER, NUMBER, NUMBER, NUMBER);

  private static final int VALUE = 2;

  @Test
  void framesOfEveryKindAgreeWithLookingAtEachRow() {
    Seeds.forEach(
        120,
        random -> {
          int count = random.nextInt(12) == 0 ? 2600 : random.nextInt(60);
          boolean hasTies = random.nextBoolean();
          var frame =
              new WindowCall.Frame(
                  bound(random, count, hasTies),
                  bound(random, count, hasTies),
                  RandomRows.oneOf(random, List.of(Exclusion.values())));
          List<List<Datum>> rows = rows(random, count);
          int orderColumn = hasTies ? 1 : 3;
          var host = new TestHost(random);
          var plan =
              new PlanNode.Window(
                  host.table(TYPES, rows),
                  List.of(0),
                  List.of(new SortKey(orderColumn, false, false)),
                  List.of(
                      new WindowCall(
                          Kind.AGGREGATE, AggregateCall.Kind.SUM, List.of(VALUE), frame, NUMBER),
                      new WindowCall(Kind.LAST_VALUE, null, List.of(orderColumn), frame, NUMBER),
                      new WindowCall(
                          Kind.AGGREGATE, AggregateCall.Kind.MIN, List.of(VALUE), frame, NUMBER),
                      new WindowCall(
                          Kind.AGGREGATE, AggregateCall.Kind.COUNT, List.of(), frame, NUMBER)));

          var expected = new ArrayList<List<Datum>>();
          for (var partition :
              rows.stream().collect(Collectors.groupingBy(List::getFirst)).values()) {
            expected.addAll(expected(partition, orderColumn, frame));
          }
          TestHost.assertSameRows(plan.types(), host.run(plan), expected);
        });
  }

  private static Bound bound(Random random, int count, boolean hasTies) {
    long offset =
        RandomRows.oneOf(random, List.of(0, 1, 3, count / 2)) * (random.nextBoolean() ? 1L : -1L);
    if (random.nextInt(4) == 0) {
      return new Bound.Unbounded();
    }
    return hasTies ? new Bound.Groups(offset) : new Bound.Rows(offset);
  }

  /// In the order of both the second column and the last.
  private static List<List<Datum>> rows(Random random, int count) {
    var rows = new ArrayList<List<Datum>>();
    long group = 0;
    for (int row = 0; row < count; row++) {
      group += random.nextInt(2);
      Datum value = random.nextInt(4) == 0 ? null : Datum.of(random.nextInt(1000));
      rows.add(
          Arrays.asList(Datum.of(random.nextInt(8) / 7), Datum.of(group), value, Datum.of(row)));
    }
    return rows;
  }

  private static List<List<Datum>> expected(
      List<List<Datum>> rows, int orderColumn, WindowCall.Frame frame) {
    var groups = new int[rows.size()];
    for (int row = 1; row < groups.length; row++) {
      groups[row] =
          groups[row - 1]
              + (rows.get(row).get(orderColumn).equals(rows.get(row - 1).get(orderColumn)) ? 0 : 1);
    }
    var results = new ArrayList<List<Datum>>();
    for (int current = 0; current < groups.length; current++) {
      var values = new LongSummaryStatistics();
      long count = 0;
      Datum last = null;
      for (int other = 0; other < groups.length; other++) {
        int distance = groups[other] - groups[current];
        if (distance >= offset(frame.start(), Long.MIN_VALUE)
            && distance <= offset(frame.end(), Long.MAX_VALUE)
            && !isExcluded(frame.exclusion(), distance == 0, other == current)) {
          count++;
          last = rows.get(other).get(orderColumn);
          Stream.ofNullable(rows.get(other).get(VALUE))
              .forEach(value -> values.accept(value.asLong()));
        }
      }
      var result = new ArrayList<>(rows.get(current));
      boolean isEmpty = values.getCount() == 0;
      Collections.addAll(
          result,
          isEmpty ? null : Datum.of(values.getSum()),
          last,
          isEmpty ? null : Datum.of(values.getMin()),
          Datum.of(count));
      results.add(result);
    }
    return results;
  }

  private static long offset(Bound bound, long unbounded) {
    return switch (bound) {
      case Bound.Rows(long offset) -> offset;
      case Bound.Groups(long offset) -> offset;
      default -> unbounded;
    };
  }

  private static boolean isExcluded(Exclusion exclusion, boolean isPeer, boolean isCurrent) {
    return switch (exclusion) {
      case NO_OTHERS -> false;
      case CURRENT_ROW -> isCurrent;
      case GROUP -> isPeer;
      case TIES -> isPeer && !isCurrent;
    };
  }
}
