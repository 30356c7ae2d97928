package skein.sql.define;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Set;
import skein.core.catalog.Column;
import skein.core.catalog.Index;
import skein.core.catalog.Materialization;
import skein.core.catalog.References;
import skein.core.catalog.Table;
import skein.core.catalog.TableEdit;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.QueryPlan;
import skein.sql.algebra.Algebra;
import skein.sql.bind.Binder;
import skein.sql.bind.BoundProgram;
import skein.sql.command.Command;
import skein.sql.command.DdlStep;
import skein.sql.command.Environment;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Definition;
import skein.sql.syntax.TableShape;

/// CREATE and REFRESH MATERIALIZED VIEW. Such a view is a table that only its query fills. A
/// refresh puts a new table in its place, so readers go on meanwhile and a rollback has nothing to
/// undo.
final class MaterializedViews {
  /// The actions of ALTER that leave the columns and the rows what the query made them.
  private static final Set<Class<? extends Alteration>> ALTERATIONS =
      Set.of(
          Alteration.Rename.class,
          Alteration.RenameColumn.class,
          Alteration.SetSchema.class,
          Alteration.SetDistribution.class,
          Alteration.SetStorage.class,
          Alteration.ResetStorage.class,
          Alteration.SetEncoding.class,
          Alteration.SetTablespace.class);

  private MaterializedViews() {}

  static void create(Workspace workspace, Definition.CreateMaterializedView create) {
    Environment environment = workspace.original();
    var shape = (TableShape.AsQuery) create.table().shape();
    var binder = new Binder(environment);
    Table table = Tables.create(workspace, create.table(), binder.query(shape.query()).fields());
    if (table == null) {
      return;
    }
    References references = binder.references();
    if (NewRelations.isTemporary(table) || NewRelations.namesTemporary(workspace, references)) {
      throw SqlError.of(
              SqlState.FEATURE_NOT_SUPPORTED,
              "materialized views must not use temporary tables or views")
          .at(create.table().name().at());
    }
    if (table.partitioning() != null) {
      throw SqlError.unsupported("a partitioned materialized view").at(create.table().name().at());
    }
    var source =
        new Materialization(
            Moments.pinInQuery(create.sql(), environment), references, shape.withData());
    Table view = table.edit().materialization(source).build();
    workspace.put(view);
    if (shape.withData()) {
      fill(workspace, view, new Binder(environment).stored(source));
    }
  }

  static void refresh(Workspace workspace, Definition.Refresh refresh) {
    Table view = Lookup.stored(workspace, refresh.name());
    Materialization old = view.materialization();
    if (old == null) {
      throw SqlError.of(
              SqlState.FEATURE_NOT_SUPPORTED, "\"%s\" is not a materialized view", refresh.name())
          .at(refresh.name().at());
    }
    if (refresh.isConcurrent()) {
      checkConcurrent(view, old, refresh);
    }
    workspace.lock(view);
    TableEdit successor =
        view.edit()
            .id(workspace.newId())
            .materialization(new Materialization(old.sql(), old.references(), refresh.withData()));
    if (!refresh.withData()) {
      Successors.install(workspace, Map.of(view, successor.build()));
      return;
    }
    BoundProgram query = new Binder(workspace.original()).stored(old);
    // A function that was replaced may now give a numeric another scale.
    List<Column> columns =
        Streams.zip(
                view.columns().stream(),
                query.fields().stream(),
                (column, field) -> column.withType(field.type()))
            .toList();
    Table refreshed = successor.columns(columns).build();
    Successors.install(workspace, Map.of(view, refreshed));
    fill(workspace, refreshed, query);
  }

  /// Every refresh lets readers go on. These are PostgreSQL's conditions for that.
  private static void checkConcurrent(
      Table view, Materialization source, Definition.Refresh refresh) {
    if (!source.isPopulated()) {
      throw SqlError.of(
          SqlState.FEATURE_NOT_SUPPORTED,
          "CONCURRENTLY cannot be used when the materialized view is not populated");
    }
    if (!refresh.withData()) {
      throw SqlError.of(
          SqlState.SYNTAX_ERROR, "CONCURRENTLY and WITH NO DATA options cannot be used together");
    }
    if (view.indexes().stream().noneMatch(Index::isUnique)) {
      throw SqlError.of(
              SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
              "cannot refresh materialized view \"%s\" concurrently",
              view.name())
          .hint(
              "Create a unique index on it, or leave out CONCURRENTLY: no refresh holds readers back.");
    }
  }

  private static void fill(Workspace workspace, Table view, BoundProgram query) {
    List<Command.Step> steps = query.planSteps(workspace::plan);
    QueryPlan plan = workspace.plan(Algebra.insert(query.rows(), view));
    workspace.run(
        new DdlStep.Fill(
            new Command.Write("REFRESH", List.of(view), List.of(), steps, List.of(), plan)));
  }

  static void checkAllowed(List<Alteration> alterations) {
    if (!alterations.stream().map(Alteration::getClass).allMatch(ALTERATIONS::contains)) {
      throw SqlError.of(
          SqlState.WRONG_OBJECT_TYPE, "this action cannot be performed on the materialized view");
    }
  }
}
