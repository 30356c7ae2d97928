package skein.sql.bind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Comment;
import skein.core.catalog.Index;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.function.DescriptionFunctions;
import skein.engine.function.FunctionCatalog;
import skein.sql.algebra.Rex;
import skein.sql.parser.SqlText;
import skein.sql.parser.StoredSql;
import skein.sql.settings.Setting;
import skein.sql.settings.Variable;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Name;

/// Binds the functions that tell of the session and the catalog. Both are fixed for a statement,
/// and a cached plan depends on them, so most calls become constants.
record SessionCalls(Context context, ExpressionBinder expressions) {
  static final Set<String> NAMES =
      Set.of(
          "current_setting",
          "set_config",
          "current_database",
          "version",
          "obj_description",
          "col_description",
          "relation_description");

  RexNode bind(String name, FunctionCall call) {
    List<Expression> arguments = call.arguments();
    int count = arguments.size();
    RexNode value =
        switch (name) {
          case "current_setting" -> count == 1 || count == 2 ? setting(arguments) : null;
          case "current_database" -> count == 0 ? text(Catalog.DATABASE) : null;
          case "version" ->
              count == 0 ? text("PostgreSQL " + Setting.SERVER_VERSION.show(settings())) : null;
          case "obj_description" ->
              count == 1 || count == 2 ? ofObject(arguments.getFirst()) : null;
          case "col_description" ->
              count == 2 ? ofColumn(arguments.getFirst(), arguments.getLast()) : null;
          case "set_config" ->
              throw SqlError.unsupported("set_config other than in a SELECT of nothing else")
                  .at(call.at());
          default -> null;
        };
    if (value == null) {
      throw CallBinder.unresolved(name, expressions.bindAll(arguments), false, call.at());
    }
    return value;
  }

  private Settings settings() {
    return context.environment.settings();
  }

  static RexNode text(@Nullable String text) {
    return Rex.constant(text == null ? null : Datum.of(text), SqlType.TEXT);
  }

  private RexNode setting(List<Expression> arguments) {
    Datum name = constant(arguments.getFirst(), SqlType.TEXT, "current_setting");
    Datum mayLack =
        arguments.size() == 1
            ? Datum.of(false)
            : constant(arguments.getLast(), SqlType.BOOLEAN, "current_setting");
    if (name == null || mayLack == null) {
      return text(null);
    }
    try {
      return text(
          Variable.named(Name.of(name.toString(), arguments.getFirst().at())).show(settings()));
    } catch (SqlError error) {
      if (mayLack.asBoolean() && error.state() == SqlState.UNDEFINED_OBJECT) {
        return text(null);
      }
      throw error;
    }
  }

  private @Nullable Datum constant(Expression argument, SqlType type, String function) {
    RexNode value = context.coercions.argument(expressions.bind(argument), type, function);
    return context.evaluate(value, "the arguments of " + function, argument.at()).value();
  }

  private RexNode ofObject(Expression object) {
    Expression.Conversion named = named(object);
    if (named.type().name().equals("regclass")) {
      return ofRelation(named.operand(), Rex.constant(Datum.of(0), SqlType.INTEGER));
    }
    Datum name = constant(named.operand(), SqlType.TEXT, "obj_description");
    if (name == null) {
      return text(null);
    }
    Catalog catalog = context.environment.catalog();
    if (!named.type().name().equals("regnamespace")) {
      Routine routine =
          RoutineTypes.require(SqlText.signature(name.toString()), context.environment);
      return text(catalog.remark(Comment.Subject.of(routine)));
    }
    String schema = StoredSql.name(name.toString(), object.at()).toString();
    if (!catalog.schemas().contains(schema) && !Relations.isSystemSchema(schema)) {
      throw SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", schema)
          .at(object.at());
    }
    return text(catalog.remark(Comment.Subject.ofSchema(schema)));
  }

  private RexNode ofColumn(Expression relation, Expression position) {
    return ofRelation(
        named(relation).operand(),
        context.coercions.argument(expressions.bind(position), SqlType.INTEGER, "col_description"));
  }

  /// There are no OIDs, so an object must be named in place.
  private static Expression.Conversion named(Expression object) {
    if (object instanceof Expression.Conversion cast) {
      if (cast.type().name().matches("reg(class|namespace|proc|procedure)")) {
        return cast;
      }
      if (cast.type().name().equals("oid")) {
        return named(cast.operand());
      }
    }
    throw SqlError.unsupported("an OID")
        .at(object.at())
        .hint("Name the object, as in 'orders'::regclass.");
  }

  private RexNode ofRelation(Expression name, RexNode position) {
    Catalog catalog = context.environment.catalog();
    var bySchema = new HashMap<String, Map<String, Map<Integer, String>>>();
    Function<QualifiedName, Map<Integer, String>> commentsOf =
        each ->
            bySchema
                .computeIfAbsent(each.schema(), _ -> new HashMap<>())
                .computeIfAbsent(each.name(), _ -> new HashMap<>());
    context
        .environment
        .systemViews()
        .forEach(
            view -> {
              var _ = commentsOf.apply(view.name());
            });
    for (Relation relation : catalog.relations()) {
      if (catalog.isVisible(relation.name())) {
        QualifiedName shown = catalog.shown(relation.name());
        Map<Integer, String> comments = commentsOf.apply(shown);
        comments.compute(0, (_, _) -> catalog.remark(Comment.Subject.of(relation)));
        for (int index = 0; index < relation.columns().size(); index++) {
          var column = Comment.Subject.of(relation, relation.columns().get(index));
          comments.compute(index + 1, (_, _) -> catalog.remark(column));
        }
        for (Index index :
            relation instanceof Table table ? table.allIndexes() : List.<Index>of()) {
          var subject = new Comment.Subject(relation.id(), Comment.Part.INDEX, index.name());
          commentsOf
              .apply(shown.sibling(index.name()))
              .compute(0, (_, _) -> catalog.remark(subject));
        }
      }
    }
    var searchPath = new ArrayList<>(List.of(Catalog.TEMPORARY));
    searchPath.addAll(expressions.scope().relations().schemasFor(Name.of("", name.at())));
    return Rex.call(
        FunctionCatalog.overload(DescriptionFunctions.DESCRIPTION),
        List.of(
            Rex.constant(
                new DescriptionFunctions.Known(searchPath, bySchema).toConstant(), SqlType.TEXT),
            context.coercions.explicitly(expressions.bind(name), SqlType.TEXT),
            position),
        SqlType.TEXT);
  }
}
