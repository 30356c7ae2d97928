package skein.sql.define;

import java.util.List;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.syntax.Alteration;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;

/// Hands each kind of definition to the class that knows it.
public final class DefinitionCompiler {
  private DefinitionCompiler() {}

  public static Command compile(Definition definition, Environment environment) {
    if (definition instanceof Definition.Alter alter
        && (alter.kind() == Definition.Kind.TABLE
            || alter.kind() == Definition.Kind.MATERIALIZED_VIEW)
        && alter.alterations().getLast() instanceof Alteration.SetTablespace(Name tablespace)
        && alter.alterations().size() == 1) {
      return Tablespaces.move(alter, tablespace, environment);
    }
    var workspace = new Workspace(environment);
    switch (definition) {
      case Definition.CreateSchema create -> Schemas.create(workspace, create);
      case Definition.RenameSchema rename -> Schemas.rename(workspace, rename);
      case Definition.CreateTable create -> Tables.create(workspace, create, List.of());
      case Definition.CreateView create -> Views.create(workspace, create);
      case Definition.CreateMaterializedView create -> MaterializedViews.create(workspace, create);
      case Definition.Refresh refresh -> MaterializedViews.refresh(workspace, refresh);
      case Definition.CreateRoutine create -> Routines.create(workspace, create);
      case Definition.AlterRoutine alter -> Routines.alter(workspace, alter);
      case Definition.DropRoutines drop -> Routines.drop(workspace, drop);
      case Definition.Comment comment -> Comments.apply(workspace, comment);
      case Definition.CreateIndex create -> Indexes.create(workspace, create);
      case Definition.CreateSequence create -> Sequences.create(workspace, create);
      case Definition.CreateTablespace create -> Tablespaces.create(workspace, create);
      case Definition.Alter alter -> Alterations.apply(workspace, alter);
      case Definition.Truncate truncate -> Rewrites.truncate(workspace, truncate);
      case Definition.Drop drop -> Drops.apply(workspace, drop);
    }
    return workspace.finish();
  }
}
