package skein.sql.define;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.List;
import skein.core.catalog.Index;
import skein.core.catalog.Relation;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Definition.Kind;
import skein.sql.syntax.Name;

/// ALTER of a table, a view, an index or a sequence.
final class Alterations {
  private Alterations() {}

  static void apply(Workspace workspace, Definition.Alter alter) {
    Name name = alter.target().name();
    Lookup.Found found = Lookup.find(workspace, name);
    if (found == null) {
      if (!alter.ifExists()) {
        // Raises the error that suits the name.
        Lookup.table(workspace, name);
      }
      return;
    }
    // As in PostgreSQL, ALTER TABLE takes any relation.
    if (alter.kind() != Kind.TABLE) {
      found.require(alter.kind(), name);
    }
    try {
      if (alter.alterations().size() > 1
          && alter.alterations().stream().anyMatch(Alterations::standsAlone)) {
        throw SqlError.of(
            SqlState.SYNTAX_ERROR,
            "RENAME, SET SCHEMA, ATTACH and DETACH cannot be combined with other actions");
      }
      if (found.kind() == Kind.MATERIALIZED_VIEW) {
        MaterializedViews.checkAllowed(alter.alterations());
      }
      if (found.kind() == Kind.TABLE || found.kind() == Kind.MATERIALIZED_VIEW) {
        alterTable(workspace, (Table) found.relation(), alter);
      } else {
        alter.alterations().forEach(alteration -> alterOther(workspace, found, alteration));
      }
    } catch (SqlError error) {
      throw error.at(name.at());
    }
  }

  private static boolean standsAlone(Alteration alteration) {
    return switch (alteration) {
      case Alteration.Rename _,
          Alteration.RenameColumn _,
          Alteration.RenameConstraint _,
          Alteration.SetSchema _,
          Alteration.Attach _,
          Alteration.Detach _ ->
          true;
      default -> false;
    };
  }

  private static void alterOther(Workspace workspace, Lookup.Found found, Alteration alteration) {
    Relation relation = found.relation();
    Index index = found.index();
    switch (alteration) {
      case Alteration.Rename(Name to) when index != null ->
          Indexes.rename(workspace, (Table) relation, index, to.last());
      case Alteration.Rename(Name to) -> Renames.rename(workspace, relation, to.last());
      case Alteration.SetSchema(Name schema) when index == null ->
          Renames.setSchema(workspace, relation, schema);
      case Alteration.RenameColumn(Name from, Name to) when relation instanceof View ->
          Renames.renameColumn(workspace, relation, from, to);
      case Alteration.AlterSequence(var options) when relation instanceof Sequence sequence ->
          Sequences.alter(workspace, sequence, options);
      case Alteration.SetDefault _,
          Alteration.SetStorage _,
          Alteration.ResetStorage _,
          Alteration.SetTablespace _,
          Alteration.Attach _ ->
          throw SqlError.unsupported("this change of the " + found.kind());
      default ->
          throw SqlError.of(
              SqlState.WRONG_OBJECT_TYPE,
              "this action cannot be performed on the %s",
              found.kind());
    }
  }

  /// As in PostgreSQL, drops come first, then all changes of type at once, then new columns, and
  /// then the rest.
  private static void alterTable(Workspace workspace, Table table, Definition.Alter alter) {
    ListMultimap<Pass, Alteration> passes = Multimaps.index(alter.alterations(), Pass::of);
    if (alter.target().isOnly()
        && table.partitioning() != null
        && !alter.alterations().stream().allMatch(Alterations::sparesPartitions)) {
      throw SqlError.unsupported("this change of ONLY a partitioned table");
    }
    for (Pass pass : Pass.values()) {
      List<Alteration> alterations = passes.get(pass);
      if (pass != Pass.RETYPE) {
        alterations.forEach(
            alteration ->
                alterTable(
                    workspace, current(workspace, table), alteration, alter.target().isOnly()));
      } else if (!alterations.isEmpty()) {
        Retyping.apply(
            workspace,
            current(workspace, table),
            Lists.newArrayList(Iterables.filter(alterations, Alteration.Retype.class)));
      }
    }
    if (!passes.get(Pass.DROP).isEmpty()) {
      NewRelations.checkColumns(current(workspace, table));
    }
  }

  /// An earlier action may have replaced the table by one with a new id.
  private static Table current(Workspace workspace, Table table) {
    return (Table) requireNonNull(workspace.holder(table.name()));
  }

  private enum Pass {
    DROP,
    RETYPE,
    ADD_COLUMN,
    REST;

    static Pass of(Alteration alteration) {
      return switch (alteration) {
        case Alteration.DropColumn _, Alteration.DropConstraint _, Alteration.DropIdentity _ ->
            DROP;
        case Alteration.SetDefault set when set.value() == null -> DROP;
        case Alteration.SetNotNull set when !set.notNull() -> DROP;
        case Alteration.Retype _ -> RETYPE;
        case Alteration.AddColumn _ -> ADD_COLUMN;
        default -> REST;
      };
    }
  }

  private static boolean sparesPartitions(Alteration alteration) {
    return alteration instanceof Alteration.SetDefault || concernsOnlyPartitions(alteration);
  }

  /// These lock just the partitions that they touch, so writers to the others go on.
  private static boolean concernsOnlyPartitions(Alteration alteration) {
    return switch (alteration) {
      case Alteration.Attach _,
          Alteration.Detach _,
          Alteration.AddPartition _,
          Alteration.SetTemplate _,
          Alteration.OnPartition _ ->
          true;
      default -> false;
    };
  }

  static void alterTable(Workspace workspace, Table table, Alteration alteration, boolean isOnly) {
    if (!concernsOnlyPartitions(alteration)) {
      workspace.lock(table);
    }
    switch (alteration) {
      case Alteration.AddColumn add -> ColumnChanges.add(workspace, table, add);
      case Alteration.DropColumn drop -> ColumnChanges.drop(workspace, table, drop);
      case Alteration.Retype retype -> Retyping.apply(workspace, table, List.of(retype));
      case Alteration.SetDefault set -> ColumnChanges.setDefault(workspace, table, set, isOnly);
      case Alteration.SetNotNull(Name column, boolean notNull) when notNull ->
          ColumnChanges.setNotNull(workspace, table, Lookup.column(table, column));
      case Alteration.SetNotNull drop -> ColumnChanges.dropNotNull(workspace, table, drop.column());
      case Alteration.SetEncoding(Name column, var options) ->
          ColumnChanges.edit(
              workspace,
              table,
              Lookup.column(table, column),
              each -> Encodings.apply(each, options));
      case Alteration.AddIdentity add -> Identities.add(workspace, table, add);
      case Alteration.AlterIdentity alter -> Identities.alter(workspace, table, alter);
      case Alteration.DropIdentity drop -> Identities.drop(workspace, table, drop);
      case Alteration.AddConstraint(var constraint) ->
          Constraints.add(workspace, table, constraint);
      case Alteration.DropConstraint drop -> Constraints.drop(workspace, table, drop);
      case Alteration.ValidateConstraint(Name name) -> Constraints.validate(workspace, table, name);
      case Alteration.Rename(Name to) -> Renames.rename(workspace, table, to.last());
      case Alteration.RenameColumn(Name from, Name to) ->
          Renames.renameColumn(workspace, table, from, to);
      case Alteration.RenameConstraint(Name from, Name to) ->
          Constraints.rename(workspace, table, from, to);
      case Alteration.SetSchema(Name schema) -> Renames.setSchema(workspace, table, schema);
      case Alteration.SetDistribution set -> LayoutChanges.distribute(workspace, table, set);
      case Alteration.SetStorage set -> LayoutChanges.store(workspace, table, set);
      case Alteration.ResetStorage(var options) ->
          workspace.editTree(table, each -> StorageOptions.reset(each, options));
      case Alteration.Attach attach -> Attachments.attach(workspace, table, attach);
      case Alteration.Detach(Name partition) -> Attachments.detach(workspace, table, partition);
      case Alteration.AddPartition(var partition) ->
          ClassicPartitions.add(workspace, table, List.of(partition));
      case Alteration.SetTemplate set ->
          ClassicAlterations.setTemplate(workspace, table, set.templateSql());
      case Alteration.OnPartition action -> ClassicAlterations.apply(workspace, table, action);
      case Alteration.SetTablespace _ ->
          throw SqlError.unsupported("SET TABLESPACE as part of a larger action")
              .hint("Move a table or a partition by its own name, in a statement of its own.");
      case Alteration.AlterSequence _ ->
          throw SqlError.of(
              SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a sequence", table.name().name());
    }
  }
}
