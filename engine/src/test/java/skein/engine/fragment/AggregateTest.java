package skein.engine.fragment;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import skein.core.plan.AggregateCall;
import skein.core.plan.AggregateCall.Kind;
import skein.core.plan.Expr;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.core.value.ValueOrder;
import skein.engine.time.Intervals;

class AggregateTest {
  @Test
  void agreesWithGroupingInAMap() {
    Seeds.forEach(
        300,
        random -> {
          int keyCount = random.nextInt(4);
          List<SqlType> types = RandomRows.types(random, keyCount + 1);
          var rows =
              RandomRows.rows(
                  random,
                  RandomRows.domains(random, types),
                  RandomRows.oneOf(random, List.of(0, 30, 30, 500, 6000)));
          var argument = new Expr.Input(keyCount, types.getLast());
          var calls =
              new ArrayList<>(
                  List.of(
                      new AggregateCall(Kind.COUNT, null, SqlType.BIGINT),
                      new AggregateCall(Kind.COUNT, argument, SqlType.BIGINT),
                      new AggregateCall(Kind.MIN, argument, argument.type()),
                      new AggregateCall(Kind.MAX, argument, argument.type())));
          switch (argument.type().kind()) {
            case BIGINT ->
                calls.addAll(
                    List.of(
                        new AggregateCall(Kind.SUM, argument, SqlType.numeric(38, 0)),
                        new AggregateCall(Kind.BIT_AND, argument, SqlType.BIGINT),
                        new AggregateCall(Kind.BIT_OR, argument, SqlType.BIGINT)));
            case TEXT -> {}
            default -> calls.add(new AggregateCall(Kind.SUM, argument, argument.type()));
          }
          Collections.shuffle(calls, random);
          var host = new TestHost(random);
          var plan =
              new PlanNode.Aggregate(
                  host.table(types, rows),
                  PlanNode.Phase.SINGLE,
                  IntStream.range(0, keyCount).boxed().toList(),
                  calls.subList(
                      keyCount == 0 ? 0 : random.nextInt(calls.size() + 1), calls.size()));

          TestHost.assertSameRows(plan.types(), host.run(plan), expected(plan, rows));
        });
  }

  @Test
  void mergesTheLargeTablesOfManyWorkers() {
    List<SqlType> types = List.of(SqlType.BIGINT, SqlType.BIGINT);
    var rows =
        LongStream.range(0, 240_000)
            .mapToObj(row -> List.<Datum>of(Datum.of(row % 70_001 * 1_000_003), Datum.of(row)))
            .toList();
    Seeds.forEach(
        6,
        random -> {
          var host = new TestHost(random);
          var sum = new AggregateCall(Kind.SUM, new Expr.Input(1, SqlType.BIGINT), SqlType.BIGINT);
          var plan =
              new PlanNode.Aggregate(
                  host.table(types, rows), PlanNode.Phase.SINGLE, List.of(0), List.of(sum));

          TestHost.assertSameRows(types, host.run(plan), expected(plan, rows));
        });
  }

  @Test
  void aSumPastItsTypeIsAnError() {
    var large = Int128.of(BigInteger.TEN.pow(38).subtract(BigInteger.ONE));
    Map.of(
            SqlType.BIGINT,
            Datum.of(Long.MAX_VALUE),
            RandomRows.WIDE,
            large,
            SqlType.DOUBLE,
            Datum.of(Double.MAX_VALUE))
        .forEach(
            (type, value) -> {
              for (int count = 2; count < 6; count++) {
                var input =
                    new PlanNode.Values(List.of(type), Collections.nCopies(count, List.of(value)));
                var plan =
                    new PlanNode.Aggregate(
                        input,
                        PlanNode.Phase.SINGLE,
                        List.of(),
                        List.of(new AggregateCall(Kind.SUM, new Expr.Input(0, type), type)));

                assertThatThrownBy(() -> new TestHost(new Random(1)).run(plan))
                    .hasMessageStartingWith("[22003]");
              }
            });
  }

  private static List<List<Datum>> expected(PlanNode.Aggregate plan, List<List<Datum>> rows) {
    int keyCount = plan.keys().size();
    List<SqlType> keyTypes = plan.types().subList(0, keyCount);
    Collection<List<List<Datum>>> groups =
        keyCount == 0
            ? List.of(rows)
            : rows.stream()
                .collect(Collectors.groupingBy(row -> RandomRows.canonical(keyTypes, row)))
                .values();
    var result = new ArrayList<List<Datum>>();
    for (List<List<Datum>> group : groups) {
      var row =
          new ArrayList<Datum>(keyCount == 0 ? List.of() : group.getFirst().subList(0, keyCount));
      List<Datum> values = group.stream().map(List::getLast).filter(Objects::nonNull).toList();
      for (AggregateCall call : plan.calls()) {
        row.add(
            call.kind() == Kind.COUNT
                ? Datum.of(call.argument() == null ? group.size() : values.size())
                : values.stream().reduce((left, right) -> fold(call, left, right)).orElse(null));
      }
      result.add(row);
    }
    return result;
  }

  private static Datum fold(AggregateCall call, Datum left, Datum right) {
    TypeKind kind = call.type().kind();
    return switch (call.kind()) {
      case MIN -> ValueOrder.compare(kind, left, right) < 0 ? left : right;
      case MAX -> ValueOrder.compare(kind, left, right) > 0 ? left : right;
      case BIT_AND -> Datum.of(left.asLong() & right.asLong());
      case BIT_OR -> Datum.of(left.asLong() | right.asLong());
      default ->
          switch (kind) {
            case DOUBLE -> Datum.of(left.asDouble() + right.asDouble());
            case INTERVAL ->
                Intervals.add(Interval.of((Int128) left), Interval.of((Int128) right)).toBits();
            default ->
                Int128.of(((Int128) left).toBigInteger().add(((Int128) right).toBigInteger()));
          };
    };
  }
}
