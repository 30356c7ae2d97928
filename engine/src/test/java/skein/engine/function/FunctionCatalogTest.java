package skein.engine.function;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import skein.core.plan.Expr;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.kernel.Projection;
import skein.engine.text.RandomValues;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

class FunctionCatalogTest {
  private static final int ROWS = Settings.MAX_BATCH_ROWS;
  private static final SqlType MONEY = SqlType.numeric(15, 2);
  private static final Expr ONE = new Expr.Constant(Datum.of(1), SqlType.INTEGER);

  @Test
  void scalesFollowPostgres() {
    var price = new Expr.Input(0, MONEY);
    Expr.Call discounted =
        Calls.of("*(numeric,numeric)", price, Calls.of("-(numeric,numeric)", ONE, price));

    assertThat(discounted.type()).isEqualTo(SqlType.numeric(31, 4));
    assertThat(FunctionCatalog.canFail(discounted)).isFalse();
    assertThat(Calls.of("*(numeric,numeric)", discounted, price).type())
        .isEqualTo(SqlType.numeric(38, 6));
    assertThat(Calls.of("/(numeric,numeric)", price, price).type()).isEqualTo(SqlType.NUMERIC);
    assertThat(Calls.of("round(numeric,integer)", price, ONE).type())
        .isEqualTo(SqlType.numeric(15, 1));
  }

  @Test
  void castsApplyWherePostgresAllowsThem() {
    assertThat(FunctionCatalog.castContext(TypeKind.INTEGER, TypeKind.NUMERIC))
        .isEqualTo(CastContext.IMPLICIT);
    assertThat(FunctionCatalog.castContext(TypeKind.NUMERIC, TypeKind.INTEGER))
        .isEqualTo(CastContext.ASSIGNMENT);
    assertThat(FunctionCatalog.castContext(TypeKind.TEXT, TypeKind.INTEGER))
        .isEqualTo(CastContext.EXPLICIT);
    assertThat(FunctionCatalog.castContext(TypeKind.DATE, TypeKind.INTEGER)).isNull();
    assertThat(FunctionCatalog.cast(SqlType.TEXT, SqlType.DATE, CastContext.ASSIGNMENT)).isNull();
  }

  @Test
  void whatACastClaimsHoldsForEveryValue() {
    var random = new Random(7);
    List<SqlType> types =
        Stream.concat(
                Stream.of(TypeKind.values()).map(SqlType::of),
                Stream.of(
                    MONEY,
                    SqlType.numeric(4, 0),
                    SqlType.numeric(10, 0),
                    SqlType.numeric(19, 0),
                    SqlType.numeric(38, 38)))
            .toList();
    for (SqlType source : types) {
      Batch batch =
          Batch.ofRows(
              List.of(source),
              Stream.generate(() -> List.of(RandomValues.next(source, random)))
                  .limit(300)
                  .toList());
      for (SqlType target : types) {
        Cast cast = FunctionCatalog.cast(source, target, CastContext.EXPLICIT);
        if (cast != null && !cast.canFail()) {
          Vector result =
              Calls.evaluate(
                  new Expr.Call(cast.id(), List.of(new Expr.Input(0, source)), target),
                  batch,
                  "UTC");
          for (int row = 0; cast.changesNoBits() && row < batch.rowCount(); row++) {
            assertThat(result.get(row))
                .as("%s to %s", source, target)
                .isEqualTo(batch.column(0).get(row));
          }
        }
      }
    }
  }

  @Test
  void aPatternThatChangesFromRowToRowIsCompiledAgain() {
    Batch patterns =
        Batch.ofRows(
            List.of(SqlType.TEXT),
            Stream.of("a%", "a%", "b%", "_b").map(pattern -> List.of(Datum.of(pattern))).toList());
    var result =
        (FixedVector)
            Calls.evaluate(
                Calls.of("~~(text,text)", text("ab"), new Expr.Input(0, SqlType.TEXT)),
                patterns,
                "UTC");

    assertThat(result.values()).startsWith(1, 1, 0, 1);
  }

  @Test
  void volatileFunctionsAreCalledForEachRow() {
    var batch = new Batch(ROWS, List.of());
    Vector uuids = Calls.evaluate(Calls.of("gen_random_uuid()"), batch, "UTC");
    Vector dice =
        Calls.evaluate(
            Calls.of(
                "random(integer,integer)", ONE, new Expr.Constant(Datum.of(3), SqlType.INTEGER)),
            batch,
            "UTC");

    assertThat(IntStream.range(0, ROWS).mapToObj(uuids::get).distinct()).hasSize(ROWS);
    assertThat(IntStream.range(0, ROWS).mapToObj(row -> dice.get(row).asLong()).distinct())
        .containsOnly(1L, 2L, 3L);
  }

  @Test
  void moneyAndYearsAreComputedWithoutAnObjectForEachRow() {
    var price = new Expr.Input(0, MONEY);
    Expr discounted =
        Calls.of("*(numeric,numeric)", price, Calls.of("-(numeric,numeric)", ONE, price));
    Expr year = Calls.of("extract(text,date)", text("year"), new Expr.Input(1, SqlType.DATE));
    FixedVector values = FixedVector.of(LongStream.range(0, ROWS).toArray());
    var batch = new Batch(ROWS, List.of(values, values));
    Projection.Projector projector =
        Calls.open(Calls.of("+(numeric,numeric)", discounted, year), "UTC");
    projector.project(batch);

    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    Batch result = projector.project(batch);

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(ROWS);
    assertThat(result.column(0).get(50)).isEqualTo(Datum.of(1970_2500));
  }

  private static Expr text(String value) {
    return new Expr.Constant(Datum.of(value), SqlType.TEXT);
  }
}
