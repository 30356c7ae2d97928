package skein.engine.fragment;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import skein.core.plan.PlanNode;
import skein.core.plan.SortKey;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.core.value.ValueOrder;

class SortTest {
  @Test
  void sortsMergesAndCutsAsAComparatorDoes() {
    Seeds.forEach(
        250,
        random -> {
          List<SqlType> types = RandomRows.types(random, 1 + random.nextInt(3));
          var rows =
              RandomRows.rows(
                  random,
                  RandomRows.domains(random, types),
                  RandomRows.oneOf(random, List.of(0, 30, 400, 4000)));
          List<SortKey> keys =
              IntStream.range(0, types.size())
                  .mapToObj(
                      column -> new SortKey(column, random.nextBoolean(), random.nextBoolean()))
                  .toList();
          Comparator<List<Datum>> order =
              keys.stream()
                  .map(key -> comparator(key, types))
                  .reduce(Comparator::thenComparing)
                  .orElseThrow();
          var sorted = canonical(types, rows.stream().sorted(order).toList());
          long limit = RandomRows.oneOf(random, List.of(1, 10, 700));
          var host = new TestHost(random);
          host.senders =
              Lists.partition(rows, 1 + rows.size() / 3).stream()
                  .map(part -> part.stream().sorted(order).toList())
                  .toList();

          assertThat(
                  canonical(
                      types, host.run(new PlanNode.Sort(host.table(types, rows), keys, null))))
              .isEqualTo(sorted);
          assertThat(canonical(types, host.run(new PlanNode.Receive(1, types, keys))))
              .isEqualTo(sorted);
          var top =
              new PlanNode.Limit(
                  new PlanNode.Sort(host.table(types, rows), keys, limit + 4), 4, limit);
          assertThat(canonical(types, host.run(top)))
              .isEqualTo(sorted.stream().skip(4).limit(limit).toList());
        });
  }

  private static Comparator<List<Datum>> comparator(SortKey key, List<SqlType> types) {
    Comparator<Datum> ascending =
        (left, right) -> ValueOrder.compare(types.get(key.column()).kind(), left, right);
    Comparator<Datum> values = key.descending() ? ascending.reversed() : ascending;
    return Comparator.comparing(
        row -> row.get(key.column()),
        key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
  }

  private static List<List<Datum>> canonical(List<SqlType> types, List<List<Datum>> rows) {
    return rows.stream().map(row -> RandomRows.canonical(types, row)).toList();
  }
}
