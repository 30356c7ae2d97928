package skein.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Distribution;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.SchemaMember;
import skein.core.catalog.Table;
import skein.core.catalog.Tablespace;
import skein.core.error.SqlError;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.sql.command.Command;
import skein.sql.command.DdlStep;
import skein.sql.command.Field;

class DefinitionsTest {
  private final TestCatalog catalog = TestCatalog.withSchema();

  private Table table(String name) {
    return (Table) catalog.relation(name);
  }

  private void assertFails(String sql, String message) {
    assertThatThrownBy(() -> catalog.run(sql))
        .isInstanceOf(SqlError.class)
        .hasMessageContaining(message);
  }

  private List<String> dropped(String sql) {
    var last = (DdlStep.Change) ((Command.Define) catalog.compile(sql)).steps().getLast();
    return last.change().dropped().entries().stream()
        .map(SchemaMember.class::cast)
        .map(each -> each.name().toString())
        .toList();
  }

  @Test
  void clausesComeInAnyOrderAndPartitionsInheritThem() {
    catalog.run(
        """
        CREATE TABLE events (at timestamptz NOT NULL, device bigint, code char DEFAULT 'a' || '')
          WITH (compression = 'high') ORDER BY (device, at) PARTITION BY RANGE (at)
          DISTRIBUTED BY (code, device);
        SET TIME ZONE 'Europe/Oslo';
        CREATE TABLE early PARTITION OF events FOR VALUES FROM (MINVALUE) TO ('1970-01-01')""");
    Table events = table("events");
    assertThat(events.columns())
        .containsExactly(
            new Column(1, "at", SqlType.TIMESTAMPTZ, true, null),
            new Column(2, "device", SqlType.BIGINT, false, null),
            new Column(3, "code", SqlType.of(TypeKind.CHAR, 1), false, "'a' || ''"));
    assertThat(events.partitioning()).isEqualTo(new Table.Partitioning(Table.Strategy.RANGE, 1));
    var bound = new PartitionBound.Range(null, Datum.of(-3_600_000_000L));
    assertThat(table("early"))
        .isEqualTo(
            new Table(
                table("early").id(),
                new QualifiedName("public", "early"),
                events.columns(),
                new Distribution.Hashed(List.of(3, 2)),
                null,
                new Table.Parent(events.id(), bound),
                List.of(2, 1),
                Compression.HIGH,
                null));
  }

  @Test
  void theFirstColumnIsTheDefaultDistributionKey() {
    catalog.run(
        "CREATE TABLE a (k int) DISTRIBUTED RANDOMLY; CREATE TABLE b (k int) DISTRIBUTED REPLICATED");
    assertThat(table("t").distribution()).isEqualTo(new Distribution.Hashed(List.of(1)));
    assertThat(table("a").distribution()).isEqualTo(new Distribution.Randomly());
    assertThat(table("b").distribution()).isEqualTo(new Distribution.Replicated());
  }

  @Test
  void layoutsAreChecked() {
    assertFails("CREATE TABLE a (k int) DISTRIBUTED BY (nope)", "[42703]");
    assertFails("CREATE TABLE a (k int) DISTRIBUTED BY (k, k)", "[42701]");
    assertFails("CREATE TABLE a (k int) DISTRIBUTED RANDOMLY DISTRIBUTED BY (k)", "[42601]");
    assertFails("CREATE TABLE a (k int) WITH (compression = 'most')", "[22023]");
    assertFails("CREATE TABLE a (gp_segment_id int)", "[42701]");
    assertFails("CREATE TABLE skein.a (k int)", "[42501]");
    assertFails("CREATE TABLE a PARTITION OF ranged DEFAULT DISTRIBUTED RANDOMLY", "[42P16]");
  }

  @Test
  void aTableHasOneDefaultPartition() {
    catalog.run("CREATE TABLE rest PARTITION OF ranged DEFAULT");

    assertFails("CREATE TABLE a PARTITION OF ranged DEFAULT", "[42P17]");
  }

  @Test
  void cascadeReachesPartitionsAndViewsInOtherSchemas() {
    catalog.run(
        """
        CREATE TABLE other.far PARTITION OF ranged FOR VALUES FROM (10) TO (20);
        CREATE VIEW on_far AS SELECT k FROM other.far;
        CREATE VIEW on_view AS SELECT (SELECT max(k) FROM on_far)""");
    assertFails(
        "DROP TABLE ranged", "[2BP01] cannot drop ranged because view public.on_far depends on it");
    assertThat(dropped("DROP TABLE ranged CASCADE"))
        .containsExactlyInAnyOrder(
            "public.ranged", "public.ranged_1", "other.far", "public.on_far", "public.on_view");
    assertThat(dropped("DROP SCHEMA other CASCADE"))
        .containsExactlyInAnyOrder("other.t", "other.far", "public.on_far", "public.on_view");
    assertThat(dropped("DROP VIEW on_far, on_view")).hasSize(2);
  }

  @Test
  void aViewKeepsTheRelationsThatItFirstNamed() {
    catalog.run(
        """
        SET search_path = other, public;
        CREATE VIEW public.amounts AS SELECT amount FROM o;
        CREATE TABLE other.o (amount date);
        SET search_path = other""");
    assertThat(catalog.describe("TABLE public.amounts").fields())
        .containsExactly(new Field("amount", SqlType.numeric(12, 4)));
  }

  @Test
  void aReplacedViewCannotReadItself() {
    catalog.run("CREATE VIEW above AS TABLE ov");
    assertFails("CREATE OR REPLACE VIEW ov AS TABLE above", "[42P17]");
  }

  @Test
  void tablespacesAreNamedOnceAndKeepTheirOptions() {
    catalog.run(
        "CREATE TABLESPACE cold LOCATION 's3://b/p' WITH (region = 'eu', secret_key = 'S''')");
    assertThat(catalog.compile("ALTER TABLE ranged SET TABLESPACE cold"))
        .isEqualTo(
            new Command.SetTablespace(
                table("ranged"),
                new Tablespace("cold", "s3://b/p", Map.of("region", "eu", "secret_key", "S'"))));
    assertFails("CREATE TABLESPACE cold LOCATION 'file:///a'", "[42710]");
    assertFails("CREATE TABLE a (k int) TABLESPACE cold", "[0A000]");
    catalog.run("DROP TABLESPACE cold; DROP TABLESPACE IF EXISTS cold");
    assertFails("DROP TABLESPACE cold", "[42704]");
  }

  @Test
  void analyzeNamesEachLeafOnce() {
    assertThat(catalog.compile("ANALYZE ranged, ranged_1"))
        .isEqualTo(new Command.Analyze(List.of(table("ranged_1"))));
  }

  @Test
  void settingsAreSetAndReset() {
    catalog.run(
        "SET TIME ZONE -3; SET statement_timeout TO '2min'; SET batch_rows = 3; SET SCHEMA 'other'");
    assertThat(catalog.environment().settings())
        .isEqualTo(new Settings("-03:00", List.of("other"), 120_000, 3));
    catalog.run(
        "RESET timezone; SET statement_timeout = DEFAULT; RESET batch_rows; RESET search_path");
    assertThat(catalog.environment().settings()).isEqualTo(Settings.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT amuont FROM o          | amount
          SELECT o."Amount" FROM o      | amount
          SELECT lsited.k FROM listed   | listed
          SELECT * FROM rangde          | ranged
          SELECT * FROM nodes           | skein.nodes
          SELECT lenght(x) FROM o       | length
          SELECT 1::intger              | integer
          SET time_zone = 1             | TimeZone
          """)
  void misspeltNamesGetHints(String sql, String meant) {
    assertFails(sql, "HINT: Did you mean \"" + meant + "\"?");
  }
}
