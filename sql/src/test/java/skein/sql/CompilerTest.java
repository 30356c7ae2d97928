package skein.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import skein.core.catalog.Column;
import skein.core.catalog.Table;
import skein.core.plan.CsvOptions;
import skein.core.plan.PlanNode;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.sql.command.Command;
import skein.sql.command.Field;
import skein.sql.command.Parameter;

/// Parameters, batches, uploads and COPY, judged by the plans that they give.
class CompilerTest {
  private final TestCatalog catalog = TestCatalog.withSchema();

  private static Parameter text(String value) {
    return new Parameter(Datum.of(value), SqlType.TEXT);
  }

  private static Parameter numeric(long unscaled, int scale) {
    return new Parameter(Datum.of(unscaled), SqlType.numeric(18, scale));
  }

  private List<String> plan(String sql, Parameter... parameters) {
    return ((Command.Explain) catalog.compile("EXPLAIN " + sql, parameters))
        .printer()
        .lines(List.of());
  }

  private static <T extends PlanNode> T only(Class<T> kind, Command command) {
    return Iterables.getOnlyElement(
        ((Command.Planned) command)
            .plan().slices().stream()
                .flatMap(slice -> slice.root().preorder().stream())
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList());
  }

  @Test
  void parametersPlanAsTheLiteralsThatTheyStandFor() {
    String query = "SELECT id FROM t WHERE ";
    assertThat(
            plan(
                query + "n > ? AND day = ? AND x = ? LIMIT ?",
                numeric(15_000, 4),
                text("2024-02-29"),
                text("'; --"),
                text("3")))
        .isEqualTo(plan(query + "n > 1.5 AND day = '2024-02-29' AND x = '''; --' LIMIT 3"));
    assertThat(plan(query + "id = $1", new Parameter(null, SqlType.TEXT)))
        .isEqualTo(plan(query + "id = NULL"));
  }

  @Test
  void aComparedParameterIsNeverRounded() {
    String query = "SELECT id FROM t WHERE ";
    Parameter value = numeric(15, 1);
    assertThat(plan(query + "id = $1 OR s < $1", value))
        .isEqualTo(plan(query + "id = 1.5 OR s < 1.5"));
    assertThat(plan(query + "id IN ($1, 7)", value)).isEqualTo(plan(query + "id IN (1.5, 7)"));
  }

  @Test
  void resultTypesDoNotDependOnTheValuesOfParameters() {
    String sql =
        "SELECT n * $1, round(n, $2), coalesce(n, $1), round(n, $2), nullif($3, n), $4::numeric FROM t";
    var query =
        (Command.Query)
            catalog.compile(sql, numeric(15, 1), numeric(1, 0), numeric(2, 0), numeric(2, 0));
    assertThat(query.fields()).isEqualTo(catalog.describe(sql).fields());
  }

  @Test
  void badParametersAreRefused() {
    assertThatThrownBy(() -> catalog.compile("SELECT ?::int")).hasMessageStartingWith("[08P01]");
    assertThatThrownBy(() -> catalog.compile("SELECT ?::int", text("a")))
        .hasMessageStartingWith("[22P02]");
    assertThatThrownBy(() -> catalog.compile("SELECT ?::date", numeric(1, 0)))
        .hasMessageStartingWith("[42804]");
  }

  @Test
  void aDescriptionIsNotReusedOnceTheCatalogHasChanged() {
    ParsedStatement statement = SqlCompiler.parse("TABLE other.t");
    SqlCompiler.describe(statement, catalog.environment());
    catalog.run("DROP TABLE other.t; CREATE TABLE other.t (j date)");
    assertThat(
            ((Command.Query) SqlCompiler.compile(statement, List.of(), catalog.environment()))
                .fields())
        .containsExactly(new Field("j", SqlType.DATE));
  }

  @Test
  void onlyPlainInsertsAreBatched() {
    List<SqlType> types = List.of(SqlType.TEXT, SqlType.DOUBLE);
    Function<String, Command> batch =
        sql -> SqlCompiler.compileBatch(SqlCompiler.parse(sql), types, catalog.environment());
    Command insert = batch.apply("INSERT INTO o (t_id, amount) VALUES (? + 1, ?)");
    assertThat(only(PlanNode.Supplied.class, insert))
        .isEqualTo(new PlanNode.Supplied(SqlCompiler.UPLOAD, types));
    assertThat(only(PlanNode.Insert.class, insert).input().types())
        .isEqualTo(((Table) catalog.relation("o")).types());
    assertThat(batch.apply("INSERT INTO o VALUES (?), (?)")).isNull();
    assertThat(batch.apply("INSERT INTO o VALUES (?, (SELECT count(*) + ? FROM o))")).isNull();
  }

  @Test
  void uploadsMatchColumnsByName() {
    Function<Field, Command> upload =
        field -> SqlCompiler.upload(List.of("public", "t"), List.of(field), catalog.environment());
    assertThat(only(PlanNode.Supplied.class, upload.apply(new Field("u", SqlType.TEXT))).types())
        .containsExactly(SqlType.TEXT);
    assertThatThrownBy(() -> upload.apply(new Field("ID", SqlType.INTEGER)))
        .hasMessage(
            "[42703] column \"ID\" of relation \"t\" does not exist\nHINT: Did you mean \"id\"?");
    assertThatThrownBy(() -> upload.apply(new Field("id", SqlType.DATE)))
        .hasMessageStartingWith("[42804]");
  }

  @Test
  void bothSpellingsOfCopyMeanTheSame() {
    var scan =
        only(
            PlanNode.CsvScan.class,
            catalog.compile(
                "COPY o (x, id) FROM '/a.csv' (FORMAT csv, DELIMITER '|', HEADER, NULL 'n')"));
    assertThat(scan.columns()).extracting(Column::name).containsExactly("x", "id");
    assertThat(scan.options())
        .isEqualTo(
            CsvOptions.of(
                Map.of("delimiter", "|", "header", "true", "null", "n"), List.of(), List.of()));
    assertThat(
            only(
                PlanNode.CsvScan.class,
                catalog.compile(
                    "COPY o (x, id) FROM '/a.csv' WITH DELIMITER AS '|' NULL 'n' CSV HEADER")))
        .isEqualTo(scan);
  }
}
