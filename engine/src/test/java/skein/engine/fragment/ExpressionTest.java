package skein.engine.fragment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import skein.core.plan.Expr;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.core.value.Datum;

class ExpressionTest {
  @Test
  void scansAndFiltersKeepTheRowsForWhichTheConditionHolds() {
    Seeds.forEach(
        600,
        random -> {
          List<SqlType> types = RandomRows.types(random, 3);
          var domains = RandomRows.domains(random, types);
          var rows = RandomRows.rows(random, domains, RandomRows.oneOf(random, List.of(5, 400)));
          Expr condition =
              new RandomConditions(random, types, domains).condition(random.nextInt(3));
          var expected =
              rows.stream().filter(row -> RandomConditions.holds(condition, row)).toList();
          var host = new TestHost(random);

          TestHost.assertSameRows(
              types, host.run(host.table(types, rows, condition, List.of())), expected);
          TestHost.assertSameRows(
              types, host.run(new PlanNode.Filter(host.table(types, rows), condition)), expected);
        });
  }

  @Test
  void projectionsComputeEachExpression() {
    Seeds.forEach(
        300,
        random -> {
          List<SqlType> types = RandomRows.types(random, 3);
          var domains = RandomRows.domains(random, types);
          var rows = RandomRows.rows(random, domains, 60);
          var generator = new RandomConditions(random, types, domains);
          List<Expr> expressions =
              List.of(
                  generator.value(0, 3),
                  generator.condition(2),
                  generator.value(1, 2),
                  generator.value(0, 2));
          var host = new TestHost(random);
          var plan = new PlanNode.Project(host.table(types, rows), expressions);

          TestHost.assertSameRows(
              plan.types(),
              host.run(plan),
              rows.stream()
                  .map(
                      row ->
                          expressions.stream()
                              .map(expr -> RandomConditions.evaluate(expr, row))
                              .toList())
                  .toList());
        });
  }

  @Test
  void expressionsOfThousandsOfTermsAreComputedInParts() {
    Seeds.forEach(
        6,
        random -> {
          List<SqlType> types = RandomRows.types(random, 3);
          var domains = RandomRows.domains(random, types);
          var rows = RandomRows.rows(random, domains, 40);
          var generator = new RandomConditions(random, types, domains);
          Supplier<Expr> rare =
              () -> new Expr.And(Stream.generate(() -> generator.condition(0)).limit(8).toList());
          var arms = new ArrayList<Expr>();
          for (int arm = 0; arm < 300; arm++) {
            arms.addAll(List.of(rare.get(), generator.value(0, 1)));
          }
          arms.add(generator.value(0, 1));
          Expr any = new Expr.Or(Stream.generate(rare).limit(300).toList());
          List<Expr> expressions =
              List.of(new Expr.Not(any), new Expr.Case(arms, types.getFirst()));
          var host = new TestHost(random);
          var plan = new PlanNode.Project(host.table(types, rows), expressions);

          TestHost.assertSameRows(
              plan.types(),
              host.run(plan),
              rows.stream()
                  .map(
                      row ->
                          expressions.stream()
                              .map(expr -> RandomConditions.evaluate(expr, row))
                              .toList())
                  .toList());
        });
  }

  @Test
  void boundsRuleOutRowGroups() {
    var host = new TestHost(new Random(1));
    List<List<Datum>> rows =
        LongStream.range(0, 1000).mapToObj(value -> List.<Datum>of(Datum.of(value))).toList();
    var condition =
        new Expr.Compare(
            Expr.Comparison.LESS,
            new Expr.Input(0, SqlType.BIGINT),
            new Expr.Constant(Datum.of(2), SqlType.BIGINT));

    assertThat(host.run(host.table(List.of(SqlType.BIGINT), rows, condition, List.of())))
        .hasSize(2);
    assertThat(host.metrics.getFirst().rowGroupsRead()).isOne();
    assertThat(host.metrics.getFirst().rowGroupsSkipped()).isPositive();
  }
}
