package skein.sql.define;

import java.util.List;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.syntax.Definition;

/// Hands each kind of definition to the class that knows it.
public final class DefinitionCompiler {
  private DefinitionCompiler() {}

  public static Command compile(Definition definition, Environment environment) {
    return switch (definition) {
      case Definition.CreateTable create ->
          Command.Define.of(Tables.change(Tables.define(create, List.of(), environment)));
      case Definition.CreateView create -> Command.Define.of(Views.create(create, environment));
      case Definition.CreateSchema create ->
          Command.Define.of(Schemas.create(create, environment.catalog()));
      case Definition.CreateTablespace create ->
          Command.Define.of(Tablespaces.create(create, environment.catalog()));
      case Definition.Drop drop -> Command.Define.of(Drops.of(drop, environment));
      case Definition.SetTablespace alter -> Tablespaces.move(alter, environment);
    };
  }
}
