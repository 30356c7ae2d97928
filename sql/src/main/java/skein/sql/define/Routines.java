package skein.sql.define;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.References;
import skein.core.catalog.Routine;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.sql.bind.RoutineCheck;
import skein.sql.bind.RoutineTypes;
import skein.sql.command.Environment;
import skein.sql.parser.SqlText;
import skein.sql.settings.Setting;
import skein.sql.syntax.Definition;
import skein.sql.syntax.RoutineSyntax;
import skein.sql.syntax.TableElement;

/// CREATE, ALTER and DROP FUNCTION.
final class Routines {
  private Routines() {}

  static void create(Workspace workspace, Definition.CreateRoutine create) {
    try {
      QualifiedName name = NewRelations.name(create.name(), false, workspace.original());
      var declared = new RoutineTypes(workspace.original(), create.parameters());
      List<Routine.Parameter> parameters =
          declared.inputs().stream().map(each -> withStoredDefault(workspace, name, each)).toList();
      Routine existing =
          holder(workspace, name, Lists.transform(parameters, Routine.Parameter::type));
      if (existing != null && !create.orReplace()) {
        throw SqlError.of(
            SqlState.DUPLICATE_FUNCTION,
            "function \"%s\" already exists with same argument types",
            name.name());
      }
      var source = RoutineSource.of(create.properties(), name);
      var plain =
          new Routine(
              existing != null ? existing.id() : workspace.newId(),
              name,
              parameters,
              declared.result(create.returns()),
              create.returns() != null && create.returns().isSet(),
              source.body(),
              false,
              Routine.Stability.VOLATILE,
              References.NONE);
      Routine routine = withProperties(plain, create.properties(), workspace.original());
      source.store(workspace, routine);
      workspace.put(routine);
      boolean checksQuoted = Setting.checksFunctionBodies(workspace.original().settings());
      routine =
          routine.withReferences(
              RoutineCheck.of(routine, workspace.environment(), checksQuoted, create.name().at())
                  .references());
      if (!NewRelations.isTemporary(routine)
          && NewRelations.namesTemporary(workspace, routine.references())) {
        throw SqlError.unsupported("a permanent function that depends on something temporary");
      }
      if (existing != null) {
        checkReplacement(existing, routine);
      }
      workspace.put(Moments.pinInBody(routine, workspace.environment(), create.name().at()));
    } catch (SqlError error) {
      throw error.at(create.name().at());
    }
  }

  /// A parameter's default keeps its meaning as a column's does.
  private static Routine.Parameter withStoredDefault(
      Workspace workspace, QualifiedName function, Routine.Parameter parameter) {
    String sql = parameter.defaultSql();
    if (sql == null) {
      return parameter;
    }
    var column = new Column(1, parameter.name(), parameter.type(), false, null);
    var written = new TableElement.Written(SqlText.expression(sql), sql);
    return new Routine.Parameter(
        parameter.name(),
        parameter.type(),
        Defaults.set(workspace, function, column, written).defaultSql());
  }

  /// The callers that exist must go on binding as they did.
  private static void checkReplacement(Routine old, Routine routine) {
    boolean returnsTheSame =
        old.returnsSet() == routine.returnsSet()
            && old.resultValues().equals(routine.resultValues())
            && Objects.equals(rowType(old), rowType(routine));
    if (!returnsTheSame) {
      throw refusal(old, "cannot change return type of existing function");
    }
    Streams.forEachPair(
        old.parameters().stream(),
        routine.parameters().stream(),
        (before, after) -> {
          if (!before.name().isEmpty() && !before.name().equals(after.name())) {
            throw refusal(old, "cannot change name of input parameter \"" + before.name() + "\"");
          }
          if (before.defaultSql() != null && after.defaultSql() == null) {
            throw refusal(old, "cannot remove parameter defaults from existing function");
          }
        });
  }

  private static @Nullable Long rowType(Routine routine) {
    return routine.result() instanceof Routine.RowOf(QualifiedName name)
        ? routine.references().relationId(name)
        : null;
  }

  private static SqlError refusal(Routine old, String reason) {
    return SqlError.of(SqlState.INVALID_FUNCTION_DEFINITION, "%s", reason)
        .hint("Use DROP FUNCTION %s first.", old.signature());
  }

  private static Routine withProperties(
      Routine routine, List<RoutineSyntax.Property> properties, Environment environment) {
    Routine.Body body = routine.body();
    boolean isStrict = routine.isStrict();
    Routine.Stability stability = routine.stability();
    for (RoutineSyntax.Property property : properties) {
      switch (property) {
        case RoutineSyntax.Stability(var level) -> stability = level;
        case RoutineSyntax.Strictness strictness -> isStrict = strictness.isStrict();
        case RoutineSyntax.SearchPath(var schemas)
            when routine.body() instanceof Routine.Quoted quoted ->
            body =
                new Routine.Quoted(
                    quoted.sql(),
                    schemas != null && schemas.isEmpty()
                        ? environment.settings().searchPath()
                        : schemas);
        // No other body looks up a name when it is called.
        default -> {}
      }
    }
    return new Routine(
        routine.id(),
        routine.name(),
        routine.parameters(),
        routine.result(),
        routine.returnsSet(),
        body,
        isStrict,
        stability,
        routine.references());
  }

  static void alter(Workspace workspace, Definition.AlterRoutine alter) {
    Routine routine = RoutineTypes.require(alter.signature(), workspace.original());
    QualifiedName name = routine.name();
    if (alter.schema() != null) {
      Renames.setSchema(workspace, routine, alter.schema());
    } else if (alter.name() != null) {
      Renames.apply(workspace, Map.of(routine, name.sibling(alter.name().last())));
    } else {
      workspace.put(withProperties(routine, alter.properties(), workspace.original()));
    }
  }

  static void drop(Workspace workspace, Definition.DropRoutines drop) {
    var routines = new ArrayList<Routine>();
    for (RoutineSyntax.Signature signature : drop.signatures()) {
      if (!drop.ifExists() || RoutineTypes.find(signature, workspace.original()) != null) {
        routines.add(RoutineTypes.require(signature, workspace.original()));
      }
    }
    String subject =
        "function " + Joiner.on(", ").join(Lists.transform(routines, Routine::signature));
    new Drops(workspace, subject, drop.cascade()).members(routines);
  }

  static void requireFree(Workspace workspace, Routine routine) {
    if (holder(workspace, routine.name(), routine.parameterTypes()) != null) {
      throw SqlError.of(
          SqlState.DUPLICATE_FUNCTION,
          "function %s already exists in schema \"%s\"",
          routine.signature(),
          routine.name().schema());
    }
  }

  /// No statement both drops a function and gives its signature to another.
  private static @Nullable Routine holder(
      Workspace workspace, QualifiedName name, List<SqlType> types) {
    return workspace.original().catalog().routines(name).stream()
        .filter(each -> each.parameterTypes().equals(types))
        .findFirst()
        .orElse(null);
  }
}
