package skein.coordinator.system;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.coordinator.session.Roles;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.References;
import skein.core.catalog.Relation;
import skein.core.catalog.SchemaMember;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.sql.bind.PinnedCalls;
import skein.sql.command.SystemView;

/// The standard's views of schemas, tables, columns, sequences and functions, with PostgreSQL's
/// values. As there, materialized views are left out.
final class InformationSchema {
  static final String SCHEMA = "information_schema";

  /// A table or a view, which may be a system view.
  private record Listed(QualifiedName name, List<Column> columns, boolean isTable) {}

  private record Placed(Listed relation, int position, Column column, Catalog catalog) {
    @Nullable Sequence identity() {
      return column.identity() != null && catalog.relation(relation.name()) instanceof Table table
          ? sequenceOf(table)
          : null;
    }

    private @Nullable Sequence sequenceOf(Table table) {
      var owner = new Sequence.Owner(table.id(), column.id());
      return Iterables.find(
          Iterables.filter(catalog.relations(), Sequence.class),
          each -> owner.equals(each.owner()),
          null);
    }
  }

  private record Usage(QualifiedName view, QualifiedName table) {}

  private InformationSchema() {}

  static List<ViewDefinition<?>> views(Supplier<List<SystemView>> systemViews) {
    Function<Catalog, List<Listed>> relations = catalog -> relations(catalog, systemViews.get());
    return List.of(
        schemata(relations),
        tables(relations),
        columns(relations),
        views(),
        viewTableUsage(),
        sequences());
  }

  static <T> ViewDefinition<T> view(String name, Function<Catalog, List<T>> items) {
    return ViewDefinition.of(
        new QualifiedName(SCHEMA, name), snapshot -> items.apply(snapshot.catalog()));
  }

  /// Adds the three columns that name something, such as `table_catalog`.
  static <T> ViewDefinition<T> named(
      ViewDefinition<T> view, String noun, Function<T, QualifiedName> name) {
    return view.text(noun + "_catalog", _ -> Catalog.DATABASE)
        .text(noun + "_schema", item -> shown(name.apply(item).schema()))
        .text(noun + "_name", item -> name.apply(item).name());
  }

  /// Only the session's own temporary schema is ever listed.
  static String shown(String schema) {
    return Catalog.isTemporary(schema) ? Catalog.TEMPORARY : schema;
  }

  /// Those that the session can name, in the order of their names.
  static <T extends SchemaMember> List<T> visible(Catalog catalog, Class<T> kind) {
    return Streams.stream(Iterables.filter(catalog.entries(), kind))
        .filter(member -> catalog.isVisible(member.name()))
        .sorted(Comparator.comparing(member -> member.name().toString()))
        .toList();
  }

  static String yesOrNo(boolean truth) {
    return truth ? "YES" : "NO";
  }

  private static List<Listed> relations(Catalog catalog, List<SystemView> systemViews) {
    var listed = new ArrayList<Listed>();
    for (Relation relation : visible(catalog, Relation.class)) {
      if (relation instanceof View
          || (relation instanceof Table table && table.materialization() == null)) {
        listed.add(new Listed(relation.name(), relation.columns(), relation instanceof Table));
      }
    }
    systemViews.forEach(view -> listed.add(new Listed(view.name(), view.columns(), false)));
    return listed;
  }

  private static ViewDefinition<String> schemata(Function<Catalog, List<Listed>> relations) {
    return view(
            "schemata",
            catalog ->
                Stream.concat(
                        catalog.schemas().stream(),
                        relations.apply(catalog).stream().map(each -> shown(each.name().schema())))
                    .distinct()
                    .sorted()
                    .toList())
        .text("catalog_name", _ -> Catalog.DATABASE)
        .text("schema_name", schema -> schema)
        .text("schema_owner", _ -> Roles.ADMINISTRATOR)
        .absent(
            "default_character_set_catalog",
            "default_character_set_schema",
            "default_character_set_name",
            "sql_path");
  }

  private static ViewDefinition<Listed> tables(Function<Catalog, List<Listed>> relations) {
    return named(view("tables", relations), "table", Listed::name)
        .text("table_type", InformationSchema::tableType)
        .absent(
            "self_referencing_column_name",
            "reference_generation",
            "user_defined_type_catalog",
            "user_defined_type_schema",
            "user_defined_type_name")
        .text("is_insertable_into", table -> yesOrNo(table.isTable()))
        .text("is_typed", _ -> "NO")
        .absent("commit_action");
  }

  private static String tableType(Listed relation) {
    if (Catalog.isTemporary(relation.name().schema())) {
      return "LOCAL TEMPORARY";
    }
    return relation.isTable() ? "BASE TABLE" : "VIEW";
  }

  private static ViewDefinition<Placed> columns(Function<Catalog, List<Listed>> relations) {
    ViewDefinition<Placed> start =
        named(
                view("columns", catalog -> placed(relations.apply(catalog), catalog)),
                "table",
                each -> each.relation().name())
            .text("column_name", each -> each.column().name())
            .integer("ordinal_position", Placed::position)
            .text("column_default", InformationSchema::columnDefault)
            .text("is_nullable", each -> yesOrNo(!each.column().notNull()));
    return TypeColumns.add(start, each -> each.column().type())
        .absent("collation_name", "domain_catalog", "domain_schema", "domain_name")
        .text("is_identity", each -> yesOrNo(each.column().identity() != null))
        .text("identity_generation", each -> generation(each.column().identity()))
        .text("identity_start", each -> ofIdentity(each, Sequence::start))
        .text("identity_increment", each -> ofIdentity(each, Sequence::increment))
        .text("identity_maximum", each -> ofIdentity(each, Sequence::max))
        .text("identity_minimum", each -> ofIdentity(each, Sequence::min))
        .text(
            "identity_cycle",
            each -> yesOrNo(Stream.ofNullable(each.identity()).anyMatch(Sequence::cycles)))
        .text("is_generated", _ -> "NEVER")
        .absent("generation_expression")
        .text("is_updatable", each -> yesOrNo(each.relation().isTable()));
  }

  private static List<Placed> placed(List<Listed> relations, Catalog catalog) {
    var placed = new ArrayList<Placed>();
    for (Listed relation : relations) {
      for (int index = 0; index < relation.columns().size(); index++) {
        placed.add(new Placed(relation, index + 1, relation.columns().get(index), catalog));
      }
    }
    return placed;
  }

  private static @Nullable String columnDefault(Placed placed) {
    String sql = placed.column().defaultSql();
    return sql == null || placed.column().identity() != null
        ? null
        : PinnedCalls.shown(sql, placed.catalog());
  }

  private static @Nullable String generation(Column.@Nullable Identity identity) {
    return identity == null ? null : identity.name().replace('_', ' ');
  }

  private static @Nullable String ofIdentity(Placed placed, ToLongFunction<Sequence> property) {
    Sequence sequence = placed.identity();
    return sequence == null ? null : Long.toString(property.applyAsLong(sequence));
  }

  private static ViewDefinition<View> views() {
    return named(view("views", catalog -> visible(catalog, View.class)), "table", View::name)
        .text("view_definition", View::sql)
        .text("check_option", _ -> "NONE")
        .text("is_updatable", _ -> "NO")
        .text("is_insertable_into", _ -> "NO");
  }

  private static ViewDefinition<Usage> viewTableUsage() {
    return named(
        named(view("view_table_usage", InformationSchema::usages), "view", Usage::view),
        "table",
        Usage::table);
  }

  private static List<Usage> usages(Catalog catalog) {
    var usages = new ArrayList<Usage>();
    for (View view : visible(catalog, View.class)) {
      for (References.Source source : view.references().sources()) {
        usages.add(
            new Usage(view.name(), requireNonNull(catalog.relation(source.relationId())).name()));
      }
    }
    return usages;
  }

  private static ViewDefinition<Sequence> sequences() {
    return named(view("sequences", InformationSchema::freeSequences), "sequence", Sequence::name)
        .text("data_type", sequence -> sequence.type().kind().sqlName())
        .integer("numeric_precision", sequence -> TypeColumns.precision(sequence.type()))
        .integer("numeric_precision_radix", _ -> 2)
        .integer("numeric_scale", _ -> 0)
        .text("start_value", sequence -> Long.toString(sequence.start()))
        .text("minimum_value", sequence -> Long.toString(sequence.min()))
        .text("maximum_value", sequence -> Long.toString(sequence.max()))
        .text("increment", sequence -> Long.toString(sequence.increment()))
        .text("cycle_option", sequence -> yesOrNo(sequence.cycles()));
  }

  /// That of an identity column is part of the column.
  private static List<Sequence> freeSequences(Catalog catalog) {
    return visible(catalog, Sequence.class).stream()
        .filter(
            sequence -> {
              Sequence.Owner owner = sequence.owner();
              return owner == null
                  || !(catalog.relation(owner.tableId()) instanceof Table table)
                  || table.column(owner.columnId()).identity() == null;
            })
        .toList();
  }
}
