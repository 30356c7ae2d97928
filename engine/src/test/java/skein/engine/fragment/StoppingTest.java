package skein.engine.fragment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.Expr;
import skein.core.plan.Generators;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.pipeline.BatchSink;

class StoppingTest {
  private static final PlanNode ENDLESS = series(1, Long.MAX_VALUE, 1);

  @Test
  void aLimitStopsItsInputAndSkipsWhatFollows() {
    var host = new TestHost(new Random(1));
    var unread = new PlanNode.Receive(1, ENDLESS.types(), List.of());

    assertThat(host.run(new PlanNode.Limit(new PlanNode.UnionAll(List.of(ENDLESS, unread)), 2, 2L)))
        .containsExactly(List.of(Datum.of(3)), List.of(Datum.of(4)));
    assertThat(host.closed).containsExactly(unread);
  }

  @Test
  void aLimitThatIsMetDoesNotStopTheNextInputOfAUnion() {
    var one = new PlanNode.Limit(ENDLESS, 0, 1L);

    assertThat(new TestHost(new Random(1)).run(new PlanNode.UnionAll(List.of(one, one))))
        .hasSize(2);
  }

  @Test
  void aSeriesEndsAtTheEndOfItsType() {
    assertThat(new TestHost(new Random(1)).run(series(Long.MAX_VALUE - 3, Long.MAX_VALUE, 2)))
        .hasSize(2);
    assertThat(new TestHost(new Random(1)).run(series(Long.MIN_VALUE + 1, Long.MIN_VALUE, -1)))
        .hasSize(2);
  }

  @Test
  void cancellationStopsAQuery() {
    var host = new TestHost(new Random(1));
    BatchSink cancelling =
        () ->
            _ -> {
              host.context.cancellation().cancel(SqlError.of(SqlState.QUERY_CANCELED, "enough"));
              return true;
            };

    assertThatThrownBy(() -> Fragment.run(ENDLESS, host, host.context, cancelling))
        .hasMessage("[57014] enough");
  }

  private static PlanNode series(long start, long stop, long step) {
    Function<Long, Expr> constant = value -> new Expr.Constant(Datum.of(value), SqlType.BIGINT);
    return new PlanNode.Series(
        new PlanNode.Values(List.of(), List.of(List.of())),
        Generators.of(new Generators.Range(SqlType.BIGINT)),
        List.of(constant.apply(start), constant.apply(stop), constant.apply(step)));
  }
}
