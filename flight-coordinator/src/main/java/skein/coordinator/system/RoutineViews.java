package skein.coordinator.system;

import static skein.coordinator.system.InformationSchema.named;
import static skein.coordinator.system.InformationSchema.view;
import static skein.coordinator.system.InformationSchema.visible;
import static skein.coordinator.system.InformationSchema.yesOrNo;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import skein.core.catalog.Catalog;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Routine;
import skein.sql.bind.PinnedCalls;
import skein.sql.bind.TypeNames;

/// The views of `information_schema` that list users' functions.
final class RoutineViews {
  private record Placed(Routine routine, int position, String mode, Routine.Parameter parameter) {}

  private RoutineViews() {}

  static List<ViewDefinition<?>> views() {
    return List.of(routines(), parameters());
  }

  /// Tells the functions of one name apart.
  private static QualifiedName specificName(Routine routine) {
    return routine.name().sibling(routine.name().name() + "_" + routine.id());
  }

  private static ViewDefinition<Routine> routines() {
    var start =
        named(
            view("routines", catalog -> visible(catalog, Routine.class)),
            "specific",
            RoutineViews::specificName);
    return named(start, "routine", Routine::name)
        .text("routine_type", _ -> "FUNCTION")
        .text("data_type", RoutineViews::dataType)
        .text("type_udt_name", RoutineViews::typeName)
        .text("routine_body", each -> each.body() instanceof Routine.Sql ? "SQL" : "EXTERNAL")
        .text(
            "routine_definition",
            each -> each.body() instanceof Routine.Sql body ? body.sql() : null)
        .text(
            "external_name",
            each ->
                each.body() instanceof Routine.Java java
                    ? java.className() + "." + java.methodName()
                    : null)
        .text("external_language", each -> each.body() instanceof Routine.Sql ? "SQL" : "JAVA")
        .text("parameter_style", _ -> "GENERAL")
        .text("is_deterministic", each -> yesOrNo(each.stability() == Routine.Stability.IMMUTABLE))
        .text("is_null_call", each -> yesOrNo(each.isStrict()))
        .text("security_type", _ -> "INVOKER");
  }

  private static String dataType(Routine routine) {
    return switch (routine.result()) {
      case Routine.Value value -> TypeColumns.dataType(value.type());
      case Routine.Fields _ -> "record";
      case Routine.RowOf _ -> "USER-DEFINED";
    };
  }

  private static String typeName(Routine routine) {
    return switch (routine.result()) {
      case Routine.Value value -> TypeNames.catalogName(value.type().kind());
      case Routine.Fields _ -> "record";
      case Routine.RowOf rows -> rows.relation().name();
    };
  }

  private static ViewDefinition<Placed> parameters() {
    var start =
        named(
                view("parameters", RoutineViews::placed),
                "specific",
                each -> specificName(each.routine()))
            .integer("ordinal_position", Placed::position)
            .text("parameter_mode", Placed::mode)
            .text("parameter_name", each -> Strings.emptyToNull(each.parameter().name()));
    return start
        .text("data_type", each -> TypeColumns.dataType(each.parameter().type()))
        .text("udt_name", each -> TypeNames.catalogName(each.parameter().type().kind()))
        .text("parameter_default", each -> each.parameter().defaultSql());
  }

  private static List<Placed> placed(Catalog catalog) {
    var placed = new ArrayList<Placed>();
    for (Routine routine : visible(catalog, Routine.class)) {
      var outputs = new ArrayList<>(routine.resultValues());
      outputs.removeIf(
          value -> routine.result() instanceof Routine.Value && value.name().isEmpty());
      int position = 1;
      for (Routine.Parameter input : routine.parameters()) {
        boolean isBoth =
            !input.name().isEmpty()
                && outputs.remove(new Routine.Value(input.name(), input.type()));
        String sql = input.defaultSql();
        var shown =
            new Routine.Parameter(
                input.name(), input.type(), sql == null ? null : PinnedCalls.shown(sql, catalog));
        placed.add(new Placed(routine, position++, isBoth ? "INOUT" : "IN", shown));
      }
      for (Routine.Value output : outputs) {
        placed.add(
            new Placed(
                routine,
                position++,
                "OUT",
                new Routine.Parameter(output.name(), output.type(), null)));
      }
    }
    return placed;
  }
}
