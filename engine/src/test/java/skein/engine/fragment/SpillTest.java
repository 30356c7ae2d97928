package skein.engine.fragment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.memory.MemoryBudget;

/// Operators on several times their budget give what they give with ample memory.
class SpillTest {
  private static final long BUDGET_BYTES = 1 << 20;
  private static final List<SqlType> TYPES = List.of(SqlType.BIGINT, SqlType.TEXT, SqlType.BIGINT);

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void joinsWhoseKeysAreSkewed(JoinKind kind) throws IOException {
    assertSpills(host -> join(kind, host, 1), false);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MARK_IN")
  void joinsWithoutKeys(JoinKind kind) throws IOException {
    assertSpills(host -> join(kind, host, 0), false);
  }

  @Test
  void aggregates() throws IOException {
    var count = new AggregateCall(AggregateCall.Kind.COUNT, null, SqlType.BIGINT);
    var least =
        new AggregateCall(AggregateCall.Kind.MIN, new Expr.Input(1, SqlType.TEXT), SqlType.TEXT);
    assertSpills(
        host ->
            new PlanNode.Aggregate(
                host.table(TYPES, rows(120_000, 1)),
                PlanNode.Phase.SINGLE,
                List.of(0),
                List.of(count, least)),
        false);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aggregatesThatCollectGroupsLargerThanMemory(int keyCount) throws IOException {
    var text = new Expr.Input(1, SqlType.TEXT);
    var number = new Expr.Input(2, SqlType.BIGINT);
    var always = new Expr.Constant(Datum.of(true), SqlType.BOOLEAN);
    var fraction = new Expr.Constant(Datum.of(0.3), SqlType.DOUBLE);
    var order = List.of(new SortKey(0, true, true));
    var calls =
        List.of(
            new AggregateCall(
                AggregateCall.Kind.MODE, List.of(text, always), order, false, SqlType.TEXT),
            new AggregateCall(AggregateCall.Kind.DISTINCT_SKETCH, text, SqlType.BYTEA),
            new AggregateCall(
                AggregateCall.Kind.PERCENTILE_DISC,
                List.of(number, fraction, always),
                order,
                false,
                SqlType.BIGINT));
    assertSpills(
        host ->
            new PlanNode.Aggregate(
                host.table(TYPES, rows(60_000, 1)),
                PlanNode.Phase.SINGLE,
                List.of(0).subList(0, keyCount),
                calls),
        false);
  }

  @Test
  void aCollectedValueThatOutgrowsTheBudgetIsAnError() {
    var host = new TestHost(new Random(1), new MemoryBudget(BUDGET_BYTES, directory), 0);
    List<Expr> arguments =
        List.of(
            new Expr.Input(1, SqlType.TEXT),
            new Expr.Constant(Datum.of("-".repeat(1000)), SqlType.TEXT),
            new Expr.Constant(Datum.of(true), SqlType.BOOLEAN));
    var joined =
        new AggregateCall(AggregateCall.Kind.STRING_AGG, arguments, List.of(), false, SqlType.TEXT);
    var plan =
        new PlanNode.Aggregate(
            host.table(TYPES, rows(2000, 1)), PlanNode.Phase.SINGLE, List.of(), List.of(joined));

    assertThatThrownBy(() -> host.run(plan)).hasMessageStartingWith("[53200]");
  }

  @Test
  void sorts() throws IOException {
    var keys = List.of(new SortKey(1, true, false), new SortKey(2, false, false));
    assertSpills(host -> new PlanNode.Sort(host.table(TYPES, rows(60_000, 1)), keys, null), true);
  }

  @Test
  void aDiskWithoutRoomIsAnError() {
    var host =
        new TestHost(new Random(1), new MemoryBudget(BUDGET_BYTES, directory.resolve("gone")), 0);
    var sort =
        new PlanNode.Sort(
            host.table(TYPES, rows(60_000, 1)), List.of(new SortKey(0, false, false)), null);

    assertThatThrownBy(() -> host.run(sort)).hasMessageStartingWith("[53100]");
  }

  @Test
  void aRowThatOutgrowsTheBudgetIsAnError() {
    var host = new TestHost(new Random(1), new MemoryBudget(BUDGET_BYTES, directory), 0);
    var huge = host.table(List.of(SqlType.TEXT), List.of(List.of(Datum.of("x".repeat(2 << 20)))));

    assertThatThrownBy(
            () ->
                host.run(
                    new PlanNode.Aggregate(huge, PlanNode.Phase.SINGLE, List.of(0), List.of())))
        .hasMessageStartingWith("[53200]");
  }

  private void assertSpills(Function<TestHost, PlanNode> planner, boolean isOrdered)
      throws IOException {
    var ample =
        new TestHost(new Random(1), new MemoryBudget(1L << 30, directory.resolve("unused")), 0);
    var tight = new TestHost(new Random(2), new MemoryBudget(BUDGET_BYTES, directory), 0);
    var diskless =
        new TestHost(new Random(2), new MemoryBudget(BUDGET_BYTES, directory.resolve("unused")), 0);
    PlanNode plan = planner.apply(ample);

    List<List<Datum>> expected = ample.run(plan);
    List<List<Datum>> actual = tight.run(planner.apply(tight));

    if (isOrdered) {
      assertThat(actual.equals(expected)).isTrue();
    } else {
      TestHost.assertSameRows(plan.types(), actual, expected);
    }
    assertThatThrownBy(() -> diskless.run(planner.apply(diskless)))
        .hasMessageStartingWith("[53100]");
    assertThat(directory).isEmptyDirectory();
  }

  private static PlanNode join(JoinKind kind, TestHost host, int keyCount) {
    Function<Integer, Expr> column = index -> new Expr.Input(index, SqlType.BIGINT);
    Expr sameNumber = new Expr.Compare(Expr.Comparison.EQUAL, column.apply(2), column.apply(5));
    Expr sameKey =
        new Expr.Compare(Expr.Comparison.LESS_OR_EQUAL, column.apply(0), column.apply(3));
    List<Integer> outputs =
        switch (kind) {
          case INNER, LEFT, RIGHT, FULL -> List.of(1, 2, 4, 5);
          case LEFT_SEMI, LEFT_ANTI -> List.of(1, 2);
          case RIGHT_SEMI, RIGHT_ANTI -> List.of(4, 5);
          case MARK, MARK_IN -> List.of(2, 6);
        };
    return new PlanNode.Join(
        kind,
        host.table(TYPES, rows(keyCount == 0 ? 40 : 200, 331)),
        host.table(TYPES, rows(30_000, 1)),
        List.of(new PlanNode.JoinKey(0, 0, false)).subList(0, keyCount),
        kind == JoinKind.MARK_IN ? null : sameNumber,
        kind == JoinKind.MARK ? sameKey : null,
        List.of(),
        outputs,
        null);
  }

  /// Half of the rows have the key 7, and a few have none. The last column numbers them.
  private static List<List<Datum>> rows(int count, long step) {
    return LongStream.range(0, count)
        .map(row -> row * step * (step > 1 && row % 5 == 0 ? -1 : 1))
        .mapToObj(
            number -> {
              Datum key = number % 13 == 0 ? null : Datum.of(number % 2 == 0 ? 7 : number);
              return Arrays.<Datum>asList(key, Datum.of("row " + number % 1000), Datum.of(number));
            })
        .toList();
  }
}
