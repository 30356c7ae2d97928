package skein.sql.parser;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.tree.ParseTree;
import skein.core.catalog.Routine;
import skein.core.error.SqlError;
import skein.sql.syntax.Commented;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;
import skein.sql.syntax.RoutineSyntax;

/// Builds the statements about functions, and COMMENT, from their parse trees.
final class RoutineBuilder extends SqlBaseVisitor<Definition> {
  /// What is true of every function here, or of no consequence for one that is inlined.
  private static final Pattern ADVICE =
      Pattern.compile(
          """
          parallel (safe|restricted|unsafe)|(cost|rows) [\\d.e+]+|(not )?leakproof|execute on any\
          |(external )?security invoker|(no|contains) sql|reads sql data""");

  @Override
  public Definition visitCreateRoutine(SqlParser.CreateRoutineContext tree) {
    var parameters = new ArrayList<>(parameters(tree.routineParameters()));
    var result = tree.routineResult();
    RoutineSyntax.Returns returns = null;
    if (result != null && result.TABLE() != null) {
      if (parameters.stream().anyMatch(RoutineSyntax.Parameter::isOutput)) {
        throw Tokens.syntaxError(
            "OUT and INOUT arguments aren't allowed in TABLE functions", result.getStart());
      }
      Streams.forEachPair(
          result.identifier().stream(),
          result.type().stream(),
          (name, type) ->
              parameters.add(
                  new RoutineSyntax.Parameter(
                      Names.text(name), false, true, Names.type(type), null)));
      returns = new RoutineSyntax.Returns(true, null);
    } else if (result != null) {
      returns = new RoutineSyntax.Returns(result.SETOF() != null, Names.type(result.type(0)));
    }
    List<RoutineSyntax.Property> properties = properties(tree.routineOption());
    var body = tree.routineBody();
    if (body != null) {
      properties.add(
          new RoutineSyntax.Inline(
              body.data() != null
                  ? Tokens.source(body.data())
                  : "SELECT " + Tokens.source(body.expression())));
    }
    return new Definition.CreateRoutine(
        Names.of(tree.qualifiedName()), tree.REPLACE() != null, parameters, returns, properties);
  }

  @Override
  public Definition visitAlterRoutine(SqlParser.AlterRoutineContext tree) {
    for (var option : tree.routineOption()) {
      if (option instanceof SqlParser.RoutineLanguageContext
          || option instanceof SqlParser.RoutineSourceContext) {
        throw Tokens.syntaxError(option.getStart());
      }
    }
    return new Definition.AlterRoutine(
        signature(tree.signature()),
        tree.name == null ? null : Names.of(tree.name),
        tree.schema == null ? null : Names.of(tree.schema),
        properties(tree.routineOption()));
  }

  @Override
  public Definition visitDropRoutines(SqlParser.DropRoutinesContext tree) {
    return new Definition.DropRoutines(
        tree.signature().stream().map(RoutineBuilder::signature).toList(),
        tree.ifExists() != null,
        AlterationBuilder.cascades(tree.dropBehavior()));
  }

  @Override
  public Definition visitComment(SqlParser.CommentContext tree) {
    Commented subject =
        switch (tree.commented()) {
          case SqlParser.OnNamedContext on ->
              new Commented.Named(DefinitionBuilder.kind(on.kind), Names.of(on.qualifiedName()));
          case SqlParser.OnColumnContext on -> new Commented.Column(Names.of(on.qualifiedName()));
          case SqlParser.OnConstraintContext on ->
              new Commented.Constraint(Names.of(on.identifier()), Names.of(on.qualifiedName()));
          case SqlParser.OnRoutineContext on -> new Commented.Function(signature(on.signature()));
          case SqlParser.OnDatabaseContext on -> new Commented.Database(Names.of(on.identifier()));
          default -> throw Tokens.syntaxError(tree.commented().getStart());
        };
    return new Definition.Comment(
        subject, tree.string() == null ? "" : Literals.string(tree.string()));
  }

  static RoutineSyntax.Signature signature(SqlParser.SignatureContext tree) {
    return new RoutineSyntax.Signature(
        Names.of(tree.qualifiedName()),
        tree.routineParameters() == null ? null : parameters(tree.routineParameters()));
  }

  private static List<RoutineSyntax.Parameter> parameters(SqlParser.RoutineParametersContext list) {
    return list.routineParameter().stream().map(RoutineBuilder::parameter).toList();
  }

  private static RoutineSyntax.Parameter parameter(SqlParser.RoutineParameterContext tree) {
    var mode = tree.parameterMode();
    return new RoutineSyntax.Parameter(
        tree.identifier() == null ? "" : Names.text(tree.identifier()),
        mode == null || mode.IN() != null || mode.INOUT() != null,
        mode != null && (mode.OUT() != null || mode.INOUT() != null),
        Names.type(tree.type()),
        tree.expression() == null ? null : Tokens.source(tree.expression()));
  }

  private static List<RoutineSyntax.Property> properties(
      List<SqlParser.RoutineOptionContext> options) {
    var properties = new ArrayList<RoutineSyntax.Property>();
    var seen = new HashSet<Class<?>>();
    for (var option : options) {
      if (option instanceof SqlParser.RoutineAdviceContext) {
        checkAdvice(option);
      } else {
        properties.add(property(option));
        if (!seen.add(option.getClass())) {
          throw Tokens.syntaxError("conflicting or redundant options", option.getStart());
        }
      }
    }
    return properties;
  }

  private static RoutineSyntax.Property property(SqlParser.RoutineOptionContext option) {
    return switch (option) {
      case SqlParser.RoutineLanguageContext language ->
          new RoutineSyntax.Language(
              language.string() == null
                  ? Names.of(language.identifier())
                  : Name.of(Literals.string(language.string()), Tokens.at(language.string())));
      case SqlParser.RoutineSourceContext source ->
          new RoutineSyntax.Source(source.string().stream().map(Literals::string).toList());
      case SqlParser.RoutineStabilityContext level ->
          new RoutineSyntax.Stability(
              Routine.Stability.valueOf(Ascii.toUpperCase(level.getText())));
      case SqlParser.RoutineStrictnessContext strictness ->
          new RoutineSyntax.Strictness(strictness.CALLED() == null);
      case SqlParser.RoutineSettingContext setting -> searchPath(setting);
      default -> throw Tokens.syntaxError(option.getStart());
    };
  }

  private static RoutineSyntax.Property searchPath(SqlParser.RoutineSettingContext setting) {
    if (setting.ALL() == null
        && !Names.of(setting.qualifiedName()).toString().equals("search_path")) {
      throw SqlError.unsupported("a function's own setting other than search_path")
          .at(Tokens.at(setting));
    }
    return new RoutineSyntax.SearchPath(
        setting.RESET() != null || setting.DEFAULT() != null
            ? null
            : setting.optionValue().stream().map(StatementBuilder::value).toList());
  }

  private static void checkAdvice(SqlParser.RoutineOptionContext option) {
    String words =
        option.children.stream().map(ParseTree::getText).collect(Collectors.joining(" "));
    if (words.endsWith("security definer") || words.equals("modifies sql data")) {
      throw SqlError.unsupported(Ascii.toUpperCase(words)).at(Tokens.at(option));
    }
    if (!ADVICE.matcher(words).matches()) {
      throw Tokens.syntaxError(option.getStart());
    }
  }
}
