package skein.storage.index;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.IndexSearch;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.block.Block;
import skein.engine.block.RowGroup;
import skein.engine.pipeline.Cancellation;
import skein.engine.vector.Batch;
import skein.storage.disk.Disk;
import skein.storage.disk.ShardDirectory;

class IndexTest {
  private static final Column NUMBER = new Column(1, "n", SqlType.BIGINT, false, null);
  private static final Column WORD = new Column(2, "w", SqlType.TEXT, false, null);
  private static final List<Column> COLUMNS = List.of(NUMBER, WORD);
  private static final IndexSearch.Key BOTH = new IndexSearch.Key("both", false, COLUMNS);
  private static final IndexSearch.Key HASHED = new IndexSearch.Key("hashed", true, List.of(WORD));

  @TempDir Path path;

  private record Group(List<List<Datum>> rows) implements RowGroup {
    @Override
    public int rowCount() {
      return rows.size();
    }

    @Override
    public Bounds bounds(Column column) {
      return null;
    }

    @Override
    public Block read(Column column) {
      return Block.of(
          Batch.ofRows(List.of(NUMBER.type(), WORD.type()), rows).column(COLUMNS.indexOf(column)),
          rows.size());
    }
  }

  @Test
  void searchesFindExactlyTheRowsInTheirRanges() {
    for (int seed = 0; seed < 20; seed++) {
      var random = new Random(seed);
      int distinct = 1 << random.nextInt(12);
      List<Group> groups = groups(random, distinct);
      IndexFiles files = files(seed, 0, groups);
      for (int round = 0; round < 10; round++) {
        Datum number = Datum.of(random.nextInt(distinct));
        Datum higher = Datum.of(number.asLong() + random.nextInt(20));
        Datum word = Datum.of("w" + random.nextInt(6));
        var between =
            new IndexSearch.Lookup(BOTH, List.of(new IndexSearch.Range(List.of(), number, higher)));
        var withWord =
            new IndexSearch.Lookup(HASHED, List.of(IndexSearch.Range.equalTo(List.of(word))));
        Predicate<List<Datum>> isBetween =
            row ->
                row.get(0) != null
                    && row.get(0).asLong() >= number.asLong()
                    && row.get(0).asLong() <= higher.asLong();
        Predicate<List<Datum>> hasWord = row -> word.equals(row.get(1));

        assertFinds(files, groups, between, isBetween);
        assertFinds(files, groups, withWord, hasWord);
        assertFinds(
            files,
            groups,
            new IndexSearch.AllOf(List.of(between, withWord)),
            isBetween.and(hasWord));
        assertFinds(
            files,
            groups,
            new IndexSearch.AnyOf(List.of(between, withWord)),
            isBetween.or(hasWord));
        assertFinds(
            files,
            groups,
            new IndexSearch.Lookup(BOTH, List.of(IndexSearch.Range.equalTo(List.of(number, word)))),
            hasWord.and(row -> number.equals(row.get(0))));
        assertFinds(
            files,
            groups,
            new IndexSearch.Lookup(
                BOTH, List.of(new IndexSearch.Range(List.of(number), null, word))),
            row ->
                number.equals(row.get(0))
                    && row.get(1) instanceof Bytes text
                    && text.compareTo((Bytes) word) <= 0);
      }
    }
  }

  @Test
  void duplicatesAreTheFreshKeysThatSeveralRowsHave() {
    for (int seed = 0; seed < 15; seed++) {
      var random = new Random(seed);
      int distinct = 1 << random.nextInt(16);
      List<List<Group>> parts = Stream.generate(() -> groups(random, distinct)).limit(4).toList();
      int freshCount = 1 + random.nextInt(4);
      var expected = new HashMap<List<Datum>, Set<Duplicates.Entry>>();
      for (int part = 0; part < parts.size(); part++) {
        for (int group = 0; group < parts.get(part).size(); group++) {
          List<List<Datum>> rows = parts.get(part).get(group).rows();
          for (int row = 0; row < rows.size(); row++) {
            expected
                .computeIfAbsent(rows.get(row), _ -> new HashSet<>())
                .add(new Duplicates.Entry(part, group, row));
          }
        }
      }
      expected
          .entrySet()
          .removeIf(
              key ->
                  key.getKey().contains(null)
                      || key.getValue().size() < 2
                      || key.getValue().stream().allMatch(entry -> entry.index() >= freshCount));

      List<RowIndex> indexes =
          parts.stream()
              .map(groups -> RowIndex.inMemory(keyOf(BOTH), List.copyOf(groups)))
              .toList();
      var found = new HashMap<List<Datum>, Set<Duplicates.Entry>>();
      Duplicates.find(
          indexes.subList(0, freshCount),
          indexes.subList(freshCount, 4),
          new Cancellation(),
          (key, entries) -> assertThat(found.put(key, Set.copyOf(entries))).isNull());

      assertThat(found).isEqualTo(expected);
    }
  }

  @Test
  void aDamagedIndexNeverGivesWrongRowsAndIsBuiltAgain() throws IOException {
    List<Group> groups =
        List.of(
            new Group(
                List.of(List.of(Datum.of(5), Datum.of("a")), List.of(Datum.of(6), Datum.of("b")))));
    var search =
        new IndexSearch.Lookup(
            BOTH, List.of(IndexSearch.Range.equalTo(groups.getFirst().rows().getLast())));
    files(1, 0, groups).get(keyOf(BOTH));
    Path file = Disk.local().list(path).getFirst();
    byte[] intact = Files.readAllBytes(file);
    for (int position = 0; position < intact.length; position++) {
      byte[] damaged = intact.clone();
      damaged[position] ^= 4;
      Files.write(file, damaged, WRITE);
      IndexFiles files = files(1, 0, groups);
      try {
        assertThat(Candidates.of(search, key -> files.get(keyOf(key))).rows(0)).containsExactly(1);
      } catch (SqlError failure) {
        assertThat(failure.state()).isEqualTo(SqlState.DATA_CORRUPTED);
        assertThat(Candidates.of(search, key -> files.get(keyOf(key))).rows(0)).containsExactly(1);
      }
      assertThat(file).hasBinaryContent(intact);
    }
  }

  @Test
  void anIndexIsReusedOnlyForItsOwnPartAndGoesWithIt() {
    List<Group> groups = groups(new Random(1), 10);
    var all = new IndexSearch.Lookup(BOTH, List.of(IndexSearch.Range.equalTo(List.of())));
    files(1, 7, groups).get(keyOf(BOTH));
    files(11, 7, groups).get(keyOf(BOTH));

    assertFinds(files(1, 7, List.of()), groups, all, _ -> true);
    List<Group> others = groups(new Random(2), 10);
    assertFinds(files(1, 8, others), others, all, _ -> true);

    files(1, 8, others).retainOnly(List.of());
    assertThat(path.toFile().list()).singleElement().asString().startsWith("11-btree-1-2-");
  }

  private IndexFiles files(long partId, int partChecksum, List<Group> groups) {
    var directory = new ShardDirectory(Disk.local(), path);
    var files =
        new IndexFiles(
            directory, new IndexCache(100_000), partId, partChecksum, () -> List.copyOf(groups));
    directory.list().stream()
        .filter(name -> IndexFiles.partIdOf(name).equals(OptionalLong.of(partId)))
        .forEach(files::adopt);
    return files;
  }

  private static IndexKey keyOf(IndexSearch.Key key) {
    return new IndexKey(key.hashed(), key.columns());
  }

  private static List<Group> groups(Random random, int distinct) {
    Supplier<List<Datum>> row =
        () ->
            Arrays.asList(
                random.nextInt(20) == 0 ? null : Datum.of(random.nextInt(distinct)),
                random.nextInt(20) == 0 ? null : Datum.of("w" + random.nextInt(5)));
    return Stream.generate(
            () -> new Group(Stream.generate(row).limit(1 + random.nextInt(2000)).toList()))
        .limit(1 + random.nextInt(3))
        .toList();
  }

  private static void assertFinds(
      IndexFiles files, List<Group> groups, IndexSearch search, Predicate<List<Datum>> wanted) {
    var found = Candidates.of(search, key -> files.get(keyOf(key)));
    for (int group = 0; group < groups.size(); group++) {
      List<List<Datum>> rows = groups.get(group).rows();
      assertThat(found.rows(group))
          .isEqualTo(
              IntStream.range(0, rows.size()).filter(row -> wanted.test(rows.get(row))).toArray());
    }
  }
}
