package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.References;
import skein.core.catalog.Relation;
import skein.core.catalog.Routine;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.command.Environment;
import skein.sql.command.SystemView;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;
import skein.sql.syntax.Spelling;

/// Looks up relations and functions along a search path, and remembers those that it found.
public final class Relations {
  /// Schemas that hold only system views.
  private static final List<String> SYSTEM_SCHEMAS = List.of("skein", "information_schema");

  private static final Pattern POSTGRES_CATALOG =
      Pattern.compile(
          "(pg_catalog|information_schema|gp_toolkit)\\..*|pg_[a-z_]+|gp_segment_configuration");

  private final Environment environment;
  private final List<String> searchPath;

  /// Those of the stored SQL that is being bound, if any is.
  private final @Nullable References stored;

  private final Set<Long> found = new LinkedHashSet<>();
  private final Set<Namespace.Origin> used = new HashSet<>();
  private final Map<Expression.FunctionCall, Routine> calls = new LinkedHashMap<>();

  public Relations(Environment environment) {
    this(environment, environment.settings().searchPath(), null);
  }

  private Relations(Environment environment, List<String> searchPath, @Nullable References stored) {
    this.environment = environment;
    this.searchPath = searchPath;
    this.stored = stored;
  }

  /// The lookup for stored SQL, in which names mean what they did when it was written.
  Relations within(References references) {
    return new Relations(environment, references.searchPath(), references);
  }

  Relations along(List<String> otherPath) {
    return new Relations(environment, otherPath, null);
  }

  /// The names by which the query that is being bound knows a relation and its columns, and which
  /// of those it has referred to so far.
  References.Source seen(Relation relation) {
    if (stored != null) {
      return Iterables.find(stored.sources(), source -> source.relationId() == relation.id());
    }
    var columns = new ArrayList<References.SourceColumn>();
    for (Column column : relation.columns()) {
      boolean isUsed = used.contains(new Namespace.Origin(relation.id(), column.id()));
      columns.add(new References.SourceColumn(column.id(), column.name(), isUsed));
    }
    return new References.Source(relation.id(), relation.name(), columns);
  }

  void noteUse(Namespace.Slot column) {
    if (column.origin() != null) {
      used.add(column.origin());
    }
  }

  void noteCall(Expression.FunctionCall call, Routine routine) {
    calls.put(call, routine);
  }

  /// The calls of users' functions so far.
  Map<Expression.FunctionCall, Routine> calls() {
    return Collections.unmodifiableMap(calls);
  }

  /// All that was found and called so far.
  References references() {
    return new References(
        searchPath,
        found.stream().map(id -> seen(requireNonNull(environment.catalog().relation(id)))).toList(),
        calls.values().stream()
            .map(routine -> new References.Called(routine.id(), routine.name()))
            .distinct()
            .toList());
  }

  /// The relation whose rows a function returns. The caller depends on it as if it had named it.
  Relation rowType(Routine routine, QualifiedName name) {
    long id = requireNonNull(routine.references().relationId(name));
    found.add(id);
    return requireNonNull(environment.catalog().relation(id));
  }

  boolean hasRoutines(Name name) {
    return !environment.catalog().routines().isEmpty()
        && !routines(name).stream().allMatch(List::isEmpty);
  }

  /// The users' functions of a name, for each schema in which it is looked up. As in PostgreSQL, a
  /// temporary one is found only with its schema.
  public List<List<Routine>> routines(Name name) {
    Catalog catalog = environment.catalog();
    Long pinned = PinnedCalls.idIn(name);
    if (pinned != null) {
      return catalog.entry(pinned) instanceof Routine routine
          ? List.of(List.of(routine))
          : List.of();
    }
    return schemasFor(name).stream()
        .filter(schema -> name.isQualified() || !Catalog.isTemporary(schema))
        .map(schema -> routines(catalog.stored(new QualifiedName(schema, name.last()))))
        .toList();
  }

  private List<Routine> routines(QualifiedName name) {
    Catalog catalog = environment.catalog();
    return stored == null
        ? catalog.routines(name)
        : stored.calls().stream()
            .filter(called -> called.name().equals(name))
            .map(called -> (Routine) requireNonNull(catalog.entry(called.routineId())))
            .toList();
  }

  public static boolean isSystemSchema(String schema) {
    return SYSTEM_SCHEMAS.contains(schema) || schema.startsWith("pg_");
  }

  /// The first schema of the search path that exists.
  public @Nullable String currentSchema() {
    return searchPath.stream()
        .filter(environment.catalog().schemas()::contains)
        .findFirst()
        .orElse(null);
  }

  /// The schemas in which a name is looked up.
  public List<String> schemasFor(Name name) {
    return switch (name.parts().size()) {
      case 1 -> searchPath;
      case 2 -> List.of(name.parts().getFirst());
      case 3 -> throw SqlError.unsupported("a name that includes a database").at(name.at());
      default ->
          throw SqlError.of(SqlState.SYNTAX_ERROR, "too many dotted names: %s", name).at(name.at());
    };
  }

  /// A temporary relation hides any other of its name.
  public @Nullable Relation find(Name name) {
    List<String> first = name.isQualified() ? List.of() : List.of(Catalog.TEMPORARY);
    for (String schema : Iterables.concat(first, schemasFor(name))) {
      Relation relation = relation(new QualifiedName(schema, name.last()));
      if (relation != null) {
        found.add(relation.id());
        return relation;
      }
    }
    return null;
  }

  private @Nullable Relation relation(QualifiedName name) {
    Catalog catalog = environment.catalog();
    if (stored == null) {
      return catalog.relation(name);
    }
    Long id = stored.relationId(catalog.stored(name));
    return id == null ? null : catalog.relation(id);
  }

  @Nullable SystemView findSystemView(Name name) {
    List<String> schemas = schemasFor(name);
    return environment.systemViews().stream()
        .filter(view -> view.name().name().equals(name.last()))
        .filter(view -> schemas.contains(view.name().schema()))
        .findFirst()
        .orElse(null);
  }

  public Table table(Name name) {
    Relation relation = find(name);
    if (relation instanceof Table table) {
      return table;
    }
    if (relation == null && findSystemView(name) == null) {
      throw missing("relation", name);
    }
    throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a table", name).at(name.at());
  }

  /// The error for a name that was not found.
  public SqlError missing(String noun, Name name) {
    if (POSTGRES_CATALOG.matcher(name.toString()).matches()) {
      return SqlError.unsupported("the system catalog " + name).at(name.at());
    }
    var error =
        SqlError.of(SqlState.UNDEFINED_TABLE, "%s \"%s\" does not exist", noun, name).at(name.at());
    List<QualifiedName> known =
        Stream.concat(
                environment.catalog().relations().stream().map(Relation::name),
                environment.systemViews().stream().map(SystemView::name))
            .toList();
    for (QualifiedName other : known) {
      if (other.name().equals(name.last())) {
        return error.hint("Did you mean \"%s\"?", other);
      }
    }
    List<String> schemas = schemasFor(name);
    return Spelling.suggest(
        error,
        name.last(),
        known.stream().filter(other -> schemas.contains(other.schema())).map(QualifiedName::name));
  }

  /// The position of the column that a statement about `table` names.
  public static int columnIndex(List<Column> columns, Name column, String table) {
    for (int index = 0; index < columns.size(); index++) {
      if (columns.get(index).name().equals(column.last())) {
        return index;
      }
    }
    throw Spelling.suggest(
        SqlError.of(
                SqlState.UNDEFINED_COLUMN,
                "column \"%s\" of relation \"%s\" does not exist",
                column,
                table)
            .at(column.at()),
        column.last(),
        columns.stream().map(Column::name));
  }

  /// The columns that a list names, each at most once.
  public static List<Column> columns(List<Column> columns, List<Name> names, String table) {
    var named = new LinkedHashSet<Column>();
    for (Name name : names) {
      if (!named.add(columns.get(columnIndex(columns, name, table)))) {
        throw SqlError.of(SqlState.DUPLICATE_COLUMN, "column \"%s\" specified more than once", name)
            .at(name.at());
      }
    }
    return List.copyOf(named);
  }
}
