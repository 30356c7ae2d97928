package skein.core.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Distribution;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.plan.Expr;
import skein.core.plan.PlanNode;
import skein.core.plan.QueryPlan;
import skein.core.plan.Slice;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;

class JsonTest {
  @Test
  void plansSurviveTheRoundTrip() {
    var column = new Column(1, "a", SqlType.numeric(12, 2), true, null);
    var bound = new PartitionBound.Range(null, Datum.of(-5));
    var table =
        new Table(
            7,
            new QualifiedName("public", "t"),
            List.of(column),
            new Distribution.Randomly(),
            null,
            new Table.Parent(3, bound),
            List.of(1),
            Compression.LOW,
            null);
    var values =
        new PlanNode.Values(
            List.of(SqlType.TEXT),
            List.of(List.of(Bytes.of("xé!").slice(1, 3)), Arrays.asList((Datum) null)));
    var input = new Expr.Input(0, SqlType.TEXT);
    var condition =
        new Expr.Or(List.of(new Expr.IsNull(input), new Expr.In(input, List.of(Datum.of("a")))));
    var insert = new PlanNode.Insert(new PlanNode.Filter(values, condition), table, List.of(table));
    var plan =
        new QueryPlan(
            List.of(
                new Slice(
                    0, insert, new Slice.Placement.OneSegment(3), new Slice.Motion.Result())));

    assertThat(Json.read(Json.write(plan), QueryPlan.class)).isEqualTo(plan);
    assertThat(Json.read(Json.write(table), Relation.class)).isEqualTo(table);
  }
}
