package skein.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static skein.storage.Rows.batch;
import static skein.storage.Rows.ids;
import static skein.storage.Rows.insert;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import skein.core.catalog.Column;
import skein.core.plan.IndexSearch;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.pipeline.Cancellation;

class SearchTest extends WritersFixture {
  private static final Visibility NOW = Visibility.at(LATEST, _ -> false);

  @Test
  void findsRowsInEveryPlaceAndOnlyVisibleOnes() {
    insert(shard, KEYED, 0, 100, 1);
    objects.demote(shard, KEYED);
    insert(shard, KEYED, 100, MANY, 2);
    insert(shard, KEYED, MANY, MANY + 100, 3);
    deleteAt(4, List.of(50L, 500L, MANY + 50L));
    Rows.write(shard, "t", KEYED, batch(ids(MANY + 100, MANY + 200)));
    delete("t", 0, List.of(51L));
    var hashed = new IndexSearch.Key("by_name", true, List.of(Rows.NAME));
    var named =
        new IndexSearch.Lookup(hashed, List.of(IndexSearch.Range.equalTo(List.of(Rows.name(50)))));
    Predicate<Long> isNamed = id -> Rows.name(50).equals(Rows.name(id));
    for (Visibility sight :
        List.of(
            Visibility.at(2, _ -> false),
            NOW,
            new Visibility(3, "t", 0, _ -> false),
            new Visibility(4, "t", 1, _ -> false))) {
      List<Long> all = read(sight, null);
      assertThat(read(sight, between(40, MANY + 150)))
          .isEqualTo(all.stream().filter(id -> id >= 40 && id <= MANY + 150).toList());
      assertThat(read(sight, named)).isEqualTo(all.stream().filter(isNamed).toList());
      assertThat(read(sight, new IndexSearch.AllOf(List.of(named, between(0, 600)))))
          .isEqualTo(all.stream().filter(isNamed).filter(id -> id <= 600).toList());
    }
  }

  @Test
  void aLookupAsksOnlyAboutTransactionsThatTouchedItsKey() {
    insert(shard, KEYED, 0, 10, 1);
    delete("deleter", 0, List.of(1L));
    Rows.write(shard, "adder", KEYED, batch(List.of(20L)));
    List.of("deleter", "adder").forEach(shard::prepare);
    var asked = new ArrayList<String>();
    Visibility sight = Visibility.at(5, asked::add);
    assertThat(read(sight, between(2, 2))).containsExactly(2L);
    assertThat(asked).isEmpty();
    assertThat(read(sight, between(1, 1))).isEmpty();
    assertThat(read(sight, between(20, 20))).containsExactly(20L);
    assertThat(asked).containsExactly("deleter", "adder");
  }

  @Test
  void anAddedColumnIsSearchedByItsOwnEarlierValue() {
    insert(shard, KEYED, 0, MANY, 1);
    insert(shard, KEYED, MANY, MANY + 50, 2);
    // The same id each time, as after a rollback.
    for (long earlier : List.of(7L, 8L)) {
      Column added =
          new Column(3, "added", SqlType.BIGINT, false, null).withEarlierValue(Datum.of(earlier));
      var key = new IndexSearch.Key("by_added", false, List.of(added));
      assertThat(
              read(
                  NOW,
                  new IndexSearch.Lookup(
                      key, List.of(IndexSearch.Range.equalTo(List.of(Datum.of(8)))))))
          .hasSize(earlier == 8 ? MANY + 50 : 0);
    }
  }

  @Test
  void indexFilesFollowTheirPartsAndDefinitions() throws IOException {
    insert(shard, KEYED, 0, MANY, 1);
    insert(shard, KEYED, MANY, MANY + 5, 2);
    shard.vacuum(KEYED, false, new Cancellation());
    assertThat(indexFiles()).hasSize(1);
    shard.close();
    disk.delete(DIRECTORY.resolve(indexFiles().getFirst()));
    shard = open();
    assertThat(read(NOW, between(3, 3))).containsExactly(3L);
    reopen();
    shard.retain(List.of(KEYED, TABLE));
    assertThat(indexFiles()).hasSize(1);
    shard.retain(List.of(TABLE));
    assertThat(indexFiles()).isEmpty();
    shard.begin("t").buildIndexes(KEYED, KEYED.indexes(), new Cancellation());
    shard.retain(List.of(TABLE));
    assertThat(indexFiles()).hasSize(1);
    shard.dropTable(KEYED.id());
    assertThat(files()).containsExactly("log");
  }

  private List<String> indexFiles() {
    return files().stream().filter(name -> name.endsWith(".index")).toList();
  }

  private static IndexSearch between(long low, long high) {
    return new IndexSearch.Lookup(
        Rows.BY_ID, List.of(new IndexSearch.Range(List.of(), Datum.of(low), Datum.of(high))));
  }
}
