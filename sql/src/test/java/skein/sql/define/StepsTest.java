package skein.sql.define;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import skein.core.catalog.LockMode;
import skein.sql.TestCatalog;
import skein.sql.command.Command;
import skein.sql.command.DdlStep;

/// What a definition costs: which tables it locks, and whether it reads or writes their rows. A
/// fence holds back only other definitions.
class StepsTest {
  private final TestCatalog catalog = new TestCatalog();

  @BeforeEach
  void createTables() {
    catalog.run(
        """
        CREATE TABLE t (id int, v text) DISTRIBUTED BY (id);
        CREATE TABLE p (id int, k int) PARTITION BY RANGE (k) (PARTITION a START (0) END (10));
        ALTER TABLE p ADD gone int, ADD w text DEFAULT 'w';
        ALTER TABLE p DROP gone;
        CREATE TABLE alike (LIKE p);
        CREATE TABLE shuffled (k int, id int, w text);
        CREATE TABLE d (k int) PARTITION BY LIST (k) (DEFAULT PARTITION rest)""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ALTER TABLE t ADD n int NOT NULL DEFAULT 7, ADD at timestamptz DEFAULT now() | lock t, change
          ALTER TABLE t DROP id                                                  | lock t, change
          ALTER TABLE t ADD r float8 DEFAULT random()                            | lock t, change, copy, change
          ALTER TABLE t ALTER id TYPE bigint, ALTER v TYPE varchar(9)            | lock t, change, copy, change
          ALTER TABLE t ALTER id TYPE int                                        | lock t
          ALTER TABLE t ALTER v SET NOT NULL                                     | lock t, verify, change
          ALTER TABLE t ADD CHECK (id > 0) NOT VALID                             | lock t, change
          ALTER TABLE t SET DISTRIBUTED RANDOMLY                                 | lock t, change
          ALTER TABLE t SET DISTRIBUTED BY (v)                                   | lock t, change, copy, change
          ALTER TABLE t SET (compression = high)                                 | lock t, change
          CREATE INDEX ON p (w)                                                  | lock p, change, index
          CREATE INDEX ON p USING mars3_brin (w)                                 | lock p, change
          TRUNCATE t, p                                                          | lock t p, change
          CREATE TABLE b PARTITION OF p FOR VALUES FROM (10) TO (20)             | fence p, change
          CREATE TABLE b PARTITION OF d FOR VALUES IN (1)                        | fence d, lock d_1_prt_rest, verify, change
          ALTER TABLE p DROP PARTITION a                                         | lock p_1_prt_a, change
          ALTER TABLE p ATTACH PARTITION alike DEFAULT                           | fence p, lock alike, verify, change
          ALTER TABLE p ATTACH PARTITION shuffled DEFAULT                        | fence p, lock shuffled, verify, change, copy, change
          ALTER TABLE p SPLIT PARTITION a AT (5)                                 | fence p, lock p_1_prt_a, change, copy, change
          """)
  void aStatementDoesNoMoreThanItMust(String sql, String steps) {
    assertThat(((Command.Define) catalog.compile(sql)).steps())
        .map(this::describe)
        .containsExactly(steps.split(", "));
  }

  private String describe(DdlStep step) {
    return switch (step) {
      case DdlStep.Fill _ -> "fill";
      case DdlStep.StoreJar _ -> "store jar";
      case DdlStep.Lock lock ->
          lock.relationIds().stream()
              .map(id -> requireNonNull(catalog.environment().catalog().relation(id)).name().name())
              .collect(
                  Collectors.joining(
                      " ", lock.mode() == LockMode.EXCLUSIVE ? "lock " : "fence ", ""));
      case DdlStep.Change _ -> "change";
      case DdlStep.Verify _ -> "verify";
      case DdlStep.Copy _ -> "copy";
      case DdlStep.BuildIndexes _ -> "index";
    };
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(START (0) END (2000000000) EVERY (1))",
        """
        SUBPARTITION BY RANGE (k) SUBPARTITION TEMPLATE (START (0) END (101) EVERY (1))
        (START (0) END (100) EVERY (1))"""
      })
  void tooManyPartitionsAreRefused(String partitions) {
    assertThatThrownBy(
            () -> catalog.run("CREATE TABLE many (k int) PARTITION BY RANGE (k) " + partitions))
        .hasMessageStartingWith("[54000] a statement can create at most 10000 partitions");
  }

  @Test
  void partitionsNestOnlySoDeep() {
    catalog.run("CREATE TABLE n0 (k int) PARTITION BY LIST (k)");
    String nested = "CREATE TABLE n%d PARTITION OF n%d DEFAULT PARTITION BY LIST (k)";
    IntStream.range(0, 32).forEach(level -> catalog.run(nested.formatted(level + 1, level)));
    assertThatThrownBy(() -> catalog.run(nested.formatted(33, 32)))
        .hasMessageStartingWith("[54000]");
  }
}
