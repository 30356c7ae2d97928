package skein.engine.function;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import skein.core.error.SqlError;
import skein.core.plan.Expr;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.engine.function.CaseFile.Case;
import skein.engine.text.ValueText;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// Runs each case of the [CaseFile]s through kernels twice: on constants, where numerics take their
/// narrow forms, and on columns that force the general ones.
class FunctionCasesTest {
  private static final Path SQL_CASES = Path.of("../integration/src/test/resources/sql");

  /// The binder calls these for subscripts, constructors, casts, ANY and ALL, rows and comments.
  private static final Set<String> CALLED_BY_SYNTAX =
      Set.of(
          "array_element",
          "array_of",
          "equals_any",
          "_any",
          "_all",
          "array_set_element",
          "array_set_slice",
          "array_slice",
          "jsonb_set_element",
          "_json_field",
          "_json_row",
          "_jsonb_row",
          "_one_row",
          "_round_interval",
          "_row_text",
          "_search_key",
          "relation_description");

  static List<CaseFile> files() throws IOException {
    return CaseFile.all();
  }

  @ParameterizedTest
  @MethodSource("files")
  void resultsAreThoseOfPostgres(CaseFile file) {
    var failures = new ArrayList<String>();
    for (Case call : file.cases()) {
      for (boolean onColumns : List.of(false, true)) {
        String actual = outcome(call, onColumns);
        if (!actual.equals(call.expected())) {
          failures.add(
              "%s:%d: %s%s%s, but got %s%s"
                  .formatted(
                      file,
                      call.line() + 1,
                      call.name(),
                      call.types(),
                      file.lines().get(call.line()),
                      actual,
                      onColumns ? " on columns" : ""));
          break;
        }
      }
    }
    assertThat(String.join("\n", failures)).isEmpty();
  }

  @Test
  void everyRepeatableFunctionHasCases() throws IOException {
    Set<Method> covered =
        files().stream()
            .flatMap(file -> file.cases().stream())
            .map(call -> call.isCast() ? cast(call).function() : call.overload())
            .map(overload -> overload.implementation().general())
            .collect(Collectors.toSet());
    assertThat(
            repeatable()
                .filter(overload -> !isNested(overload))
                .filter(overload -> !covered.contains(overload.implementation().general()))
                .map(Overload::id))
        .isEmpty();
  }

  /// Their types are settled by the binder, so their cases are whole statements.
  @Test
  void everyFunctionOfArraysJsonOrSetsHasSqlCases() throws IOException {
    var sql = new StringBuilder();
    try (Stream<Path> files = Files.list(SQL_CASES)) {
      for (Path file : files.toList()) {
        sql.append(Files.readString(file));
      }
    }
    Set<String> called =
        Pattern.compile("(\\w+)\\(")
            .matcher(sql)
            .results()
            .map(call -> call.group(1))
            .collect(Collectors.toSet());

    assertThat(
            repeatable()
                .filter(overload -> isNested(overload) && overload.notation() == Notation.FUNCTION)
                .map(Overload::name)
                .filter(name -> !called.contains(name))
                .distinct())
        .isEmpty();
  }

  private static Stream<Overload> repeatable() {
    return FunctionCatalog.FAMILIES.stream()
        .flatMap(family -> new Declarations(family).overloads().stream())
        .filter(overload -> overload.volatility() != Volatility.VOLATILE)
        .filter(overload -> !CALLED_BY_SYNTAX.contains(overload.name()));
  }

  private static boolean isNested(Overload overload) {
    return !overload.setColumns().isEmpty()
        || Stream.concat(overload.parameters().stream(), Stream.of(overload.result()))
            .anyMatch(
                kind ->
                    kind != null
                        && (kind.isArray() || kind == TypeKind.JSON || kind == TypeKind.JSONB));
  }

  static String outcome(Case call, boolean onColumns) {
    Expr.Call expression = null;
    try {
      List<Datum> values = call.values();
      var operands = new ArrayList<Expr>();
      var columns = new ArrayList<Vector>();
      for (int index = 0; index < values.size(); index++) {
        SqlType type = call.types().get(index);
        operands.add(
            onColumns ? new Expr.Input(index, type) : new Expr.Constant(values.get(index), type));
        columns.add(wideColumn(type, values.get(index)));
      }
      expression = bind(call, operands);
      Datum result = Calls.evaluate(expression, new Batch(1, columns), call.zone()).get(0);
      return CaseFile.quote(
          result == null
              ? null
              : ValueText.format(expression.type(), result, ZoneId.of(call.zone())));
    } catch (SqlError e) {
      boolean isExpected = !onColumns || expression == null || FunctionCatalog.canFail(expression);
      return "error "
          + e.state().code()
          + (isExpected ? "" : " from a call that is declared never to fail");
    }
  }

  private static Vector wideColumn(SqlType type, Datum value) {
    if (value instanceof Int128(long high, long low) && type.kind().isWide()) {
      return new FixedVector(new long[] {low}, new long[] {high}, null);
    }
    return Batch.ofRows(List.of(type), List.of(Collections.singletonList(value))).column(0);
  }

  private static Expr.Call bind(Case call, List<Expr> operands) {
    if (call.isCast()) {
      return new Expr.Call(cast(call).id(), operands, call.resultType());
    }
    return Calls.of(call.overload(), operands, call.values());
  }

  private static Cast cast(Case call) {
    return FunctionCatalog.cast(
        call.types().get(0),
        call.types().get(1),
        call.name().equals("cast") ? CastContext.EXPLICIT : CastContext.ASSIGNMENT);
  }
}
