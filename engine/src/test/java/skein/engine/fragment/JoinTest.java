package skein.engine.fragment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import skein.core.plan.Expr;
import skein.core.plan.JoinKind;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.join.Joining;

class JoinTest {
  private static final int WIDTH = 3;
  private static final List<Datum> NULLS = Collections.nCopies(WIDTH, null);

  @ParameterizedTest
  @EnumSource
  void agreesWithANestedLoop(JoinKind kind) {
    Seeds.forEach(
        120,
        random -> {
          List<SqlType> types = RandomRows.types(random, WIDTH);
          var domains = RandomRows.domains(random, types);
          var probeRows =
              RandomRows.rows(random, domains, RandomRows.oneOf(random, List.of(0, 20, 150)));
          var buildRows =
              RandomRows.rows(random, domains, RandomRows.oneOf(random, List.of(0, 1, 8, 90)));
          boolean isIn = kind == JoinKind.MARK_IN;
          List<PlanNode.JoinKey> keys =
              IntStream.range(0, isIn ? 1 : random.nextInt(3))
                  .mapToObj(
                      column ->
                          new PlanNode.JoinKey(column, column, !isIn && random.nextInt(3) == 0))
                  .toList();
          var conditions =
              new RandomConditions(random, concat(types, types), concat(domains, domains));
          boolean filters = !keys.isEmpty() && Joining.needsBuildRows(kind);
          List<PlanNode.RuntimeFilter> runtimeFilters =
              filters ? List.of(new PlanNode.RuntimeFilter(7, keys.size() - 1)) : List.of();
          var host = new TestHost(random);
          var join =
              new PlanNode.Join(
                  kind,
                  host.table(types, probeRows, null, runtimeFilters),
                  host.table(types, buildRows),
                  keys,
                  isIn || random.nextBoolean() ? null : conditions.condition(0),
                  kind == JoinKind.MARK && random.nextBoolean() ? conditions.condition(0) : null,
                  runtimeFilters,
                  outputs(kind),
                  !keys.isEmpty() && random.nextBoolean() ? new PlanNode.Merge(null) : null);

          var expected =
              nestedLoop(join, probeRows, buildRows).stream()
                  .map(row -> join.outputs().stream().map(row::get).toList())
                  .toList();
          TestHost.assertSameRows(join.types(), host.run(join), expected);
        });
  }

  @Test
  void anEmptyBuildSideReleasesTheSendersOfTheProbeSide() {
    var host = new TestHost(new Random(1));
    List<SqlType> types = List.of(SqlType.BIGINT);
    var probe = new PlanNode.Receive(1, types, List.of());

    assertThat(
            host.run(
                new PlanNode.Join(
                    JoinKind.INNER,
                    probe,
                    host.table(types, List.of()),
                    List.of(),
                    null,
                    null,
                    List.of(),
                    List.of(0),
                    null)))
        .isEmpty();
    assertThat(host.closed).containsExactly(probe);
  }

  private static List<Integer> outputs(JoinKind kind) {
    return switch (kind) {
      case INNER, LEFT, RIGHT, FULL -> List.of(5, 0, 2, 3);
      case LEFT_SEMI, LEFT_ANTI -> List.of(2, 0);
      case RIGHT_SEMI, RIGHT_ANTI -> List.of(3, 5);
      case MARK, MARK_IN -> List.of(0, 6, 2);
    };
  }

  private static List<List<Datum>> nestedLoop(
      PlanNode.Join join, List<List<Datum>> probeRows, List<List<Datum>> buildRows) {
    JoinKind kind = join.kind();
    var result = new ArrayList<List<Datum>>();
    for (List<Datum> probe : probeRows) {
      var pairs = buildRows.stream().map(build -> concat(probe, build)).toList();
      var matches = pairs.stream().filter(pair -> matches(join, pair)).toList();
      List<Datum> alone = concat(probe, NULLS);
      switch (kind) {
        case INNER, RIGHT -> result.addAll(matches);
        case LEFT, FULL -> result.addAll(matches.isEmpty() ? List.of(alone) : matches);
        case LEFT_SEMI, LEFT_ANTI ->
            result.addAll(
                matches.isEmpty() == (kind == JoinKind.LEFT_ANTI) ? List.of(alone) : List.of());
        case MARK ->
            result.add(
                marked(
                    alone,
                    matches,
                    Objects.requireNonNullElse(
                        join.markCondition(), new Expr.Constant(Datum.of(true), SqlType.BOOLEAN))));
        case MARK_IN -> result.add(marked(alone, pairs, equality(join, join.keys().getFirst())));
        case RIGHT_SEMI, RIGHT_ANTI -> {}
      }
    }
    for (List<Datum> build : buildRows) {
      boolean matched = probeRows.stream().anyMatch(probe -> matches(join, concat(probe, build)));
      if (matched
          ? kind == JoinKind.RIGHT_SEMI
          : EnumSet.of(JoinKind.RIGHT, JoinKind.FULL, JoinKind.RIGHT_ANTI).contains(kind)) {
        result.add(concat(NULLS, build));
      }
    }
    return result;
  }

  private static List<Datum> marked(List<Datum> row, List<List<Datum>> pairs, Expr condition) {
    Datum mark =
        RandomConditions.connect(
            pairs.stream().map(pair -> RandomConditions.evaluate(condition, pair)).toList(), true);
    return concat(row, Collections.singletonList(mark));
  }

  private static boolean matches(PlanNode.Join join, List<Datum> pair) {
    return join.keys().stream().allMatch(key -> RandomConditions.holds(equality(join, key), pair))
        && RandomConditions.holds(join.condition(), pair);
  }

  private static Expr equality(PlanNode.Join join, PlanNode.JoinKey key) {
    SqlType type = ((PlanNode.Scan) join.probe()).columns().get(key.probeColumn()).type();
    return new Expr.Compare(
        key.nullsEqual() ? Expr.Comparison.NOT_DISTINCT : Expr.Comparison.EQUAL,
        new Expr.Input(key.probeColumn(), type),
        new Expr.Input(WIDTH + key.buildColumn(), type));
  }

  private static <T> List<T> concat(List<T> left, List<T> right) {
    var both = new ArrayList<>(left);
    both.addAll(right);
    return both;
  }
}
