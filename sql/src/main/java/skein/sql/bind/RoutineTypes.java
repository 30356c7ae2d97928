package skein.sql.bind;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.Sequence;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.sql.command.Environment;
import skein.sql.syntax.Name;
import skein.sql.syntax.RoutineSyntax;
import skein.sql.syntax.TypeName;

/// The types of a function's parameters and result. As in PostgreSQL, they have no length,
/// precision or scale.
public record RoutineTypes(Environment environment, List<RoutineSyntax.Parameter> written) {
  /// As in PostgreSQL.
  private static final int MAX_PARAMETERS = 100;

  private static final Pattern PSEUDO_TYPES = Pattern.compile("void|(event_)?trigger|any\\w*");

  public static Routine require(RoutineSyntax.Signature signature, Environment environment) {
    Routine routine = find(signature, environment);
    if (routine == null) {
      throw SqlError.of(
              SqlState.UNDEFINED_FUNCTION,
              "function %s does not exist",
              describe(signature, environment))
          .at(signature.name().at());
    }
    return routine;
  }

  private static String describe(RoutineSyntax.Signature signature, Environment environment) {
    List<RoutineSyntax.Parameter> parameters = signature.parameters();
    return parameters == null
        ? signature.name().toString()
        : signature.name()
            + "("
            + Joiner.on(", ").join(new RoutineTypes(environment, parameters).inputTypes())
            + ")";
  }

  public static @Nullable Routine find(RoutineSyntax.Signature signature, Environment environment) {
    var visible = new LinkedHashMap<List<SqlType>, Routine>();
    new Relations(environment)
        .routines(signature.name())
        .forEach(
            schema -> schema.forEach(each -> visible.putIfAbsent(each.parameterTypes(), each)));
    List<RoutineSyntax.Parameter> parameters = signature.parameters();
    if (parameters != null) {
      return visible.get(new RoutineTypes(environment, parameters).inputTypes());
    }
    if (visible.size() > 1) {
      throw SqlError.of(
              SqlState.AMBIGUOUS_FUNCTION, "function name \"%s\" is not unique", signature.name())
          .at(signature.name().at())
          .hint("Specify the argument list to select the function unambiguously.");
    }
    return Iterables.getFirst(visible.values(), null);
  }

  private List<SqlType> inputTypes() {
    return written.stream()
        .filter(RoutineSyntax.Parameter::isInput)
        .map(each -> bare(each.type()))
        .toList();
  }

  public List<Routine.Parameter> inputs() {
    var inputs = new ArrayList<Routine.Parameter>();
    for (RoutineSyntax.Parameter parameter : written) {
      if (!parameter.isInput() && parameter.defaultSql() != null) {
        throw invalid("only input parameters can have default values");
      }
      if (parameter.isInput()) {
        if (parameter.defaultSql() == null
            && !inputs.isEmpty()
            && inputs.getLast().defaultSql() != null) {
          throw invalid("input parameters after one with a default value must also have defaults");
        }
        inputs.add(
            new Routine.Parameter(
                parameter.name(), bare(parameter.type()), parameter.defaultSql()));
      }
    }
    if (inputs.size() > MAX_PARAMETERS) {
      throw SqlError.of(
          SqlState.TOO_MANY_ARGUMENTS,
          "functions cannot have more than %d arguments",
          MAX_PARAMETERS);
    }
    checkDistinct(Lists.transform(inputs, Routine.Parameter::name));
    return inputs;
  }

  public Routine.Result result(RoutineSyntax.@Nullable Returns returns) {
    List<Routine.Value> outputs =
        written.stream()
            .filter(RoutineSyntax.Parameter::isOutput)
            .map(each -> new Routine.Value(each.name(), bare(each.type())))
            .toList();
    checkDistinct(Lists.transform(outputs, Routine.Value::name));
    TypeName type = returns == null ? null : returns.type();
    if (outputs.isEmpty()) {
      if (type == null) {
        throw invalid("function result type must be specified");
      }
      Relation rows = rowType(type);
      return rows != null ? new Routine.RowOf(rows.name()) : new Routine.Value("", bare(type));
    }
    boolean isOne = outputs.size() == 1;
    if (type != null
        && (type.name().equals("record")
            ? isOne
            : !isOne || !bare(type).equals(outputs.getFirst().type()))) {
      throw invalid(
          "function result type must be "
              + (isOne ? outputs.getFirst().type() : "record")
              + " because of OUT parameters");
    }
    return isOne ? outputs.getFirst() : new Routine.Fields(outputs);
  }

  private @Nullable Relation rowType(TypeName type) {
    if (type.isArray() || TypeNames.kind(type.name()) != null) {
      return null;
    }
    var name = new Name(Splitter.on('.').limit(2).splitToList(type.name()), type.at());
    Relation relation = new Relations(environment).find(name);
    return relation instanceof Sequence ? null : relation;
  }

  private SqlType bare(TypeName type) {
    if (PSEUDO_TYPES.matcher(type.name()).matches() || rowType(type) != null) {
      throw SqlError.unsupported("the type " + type.name() + " in this place").at(type.at());
    }
    return SqlType.of(TypeNames.resolve(type).kind());
  }

  private static void checkDistinct(List<String> names) {
    var seen = new HashSet<String>();
    for (String name : names) {
      if (!name.isEmpty() && !seen.add(name)) {
        throw invalid("parameter name \"" + name + "\" used more than once");
      }
    }
  }

  public static SqlError invalid(String reason) {
    return SqlError.of(SqlState.INVALID_FUNCTION_DEFINITION, "%s", reason);
  }
}
