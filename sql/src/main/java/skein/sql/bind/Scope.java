package skein.sql.bind;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.sql.bind.Namespace.Slot;
import skein.sql.syntax.Expression.FunctionCall;
import skein.sql.syntax.Name;
import skein.sql.syntax.Spelling;

/// What the expressions of one clause can refer to.
final class Scope {
  private final String clause;
  private final Surroundings surroundings;
  private final Namespace namespace;
  private final Stage stage;
  private final @Nullable Groups groups;

  /// In the outermost scope of a function's body, what the slots of `namespace` stand for.
  private @Nullable Arguments arguments;

  private final IdentityHashMap<FunctionCall, RexNode> computed = new IdentityHashMap<>();

  /// @param clause names the place in errors
  /// @param groups if not null, `namespace` names the ungrouped row and `stage` is the grouped one
  Scope(
      String clause,
      Surroundings surroundings,
      Namespace namespace,
      Stage stage,
      @Nullable Groups groups) {
    this.clause = clause;
    this.surroundings = surroundings;
    this.namespace = namespace;
    this.stage = stage;
    this.groups = groups;
  }

  /// The scope of the body of a function that is called here. It reads the same row, but its only
  /// names are the parameters.
  Scope ofBody(Relations relations, Namespace parameters, Arguments values) {
    var body = new Scope(clause, Surroundings.of(relations), parameters, stage, groups);
    body.arguments = values;
    return body;
  }

  boolean isInFunction() {
    Scope outer = surroundings.outer();
    return outer == null ? arguments != null : outer.isInFunction();
  }

  /// `$number` in the body of a function.
  RexNode parameter(int number, Position at) {
    Name name = Arguments.numbered(number, at);
    if (!sees(name)) {
      throw SqlError.of(SqlState.UNDEFINED_PARAMETER, "there is no parameter $%d", number).at(at);
    }
    return column(name);
  }

  /// A bound expression of this clause, as a subquery in it reads it.
  RexNode seenFromSubquery(RexNode bound) {
    return finish(bound)
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitInputRef(RexInputRef column) {
                return stage.correlated(column.getIndex());
              }
            });
  }

  /// Whether the clause can be computed for more than one row.
  boolean hasRows() {
    Scope outer = surroundings.outer();
    return stage.width() > 0 || (outer != null && outer.hasRows());
  }

  Set<RexNode> groupKeys() {
    return groups == null ? Set.of() : groups.keys();
  }

  String clause() {
    return clause;
  }

  Stage stage() {
    return stage;
  }

  Relations relations() {
    return surroundings.relations();
  }

  /// The surroundings of a subquery in this clause.
  Surroundings inside() {
    return surroundings.inside(this);
  }

  /// Whether a name means a column of this query rather than of an enclosing one.
  boolean owns(Name name) {
    return namespace.find(name) != null;
  }

  /// Whether a name means a column of this query or of an enclosing one.
  boolean sees(Name name) {
    return namespaces().anyMatch(names -> names.find(name) != null);
  }

  /// The table of this query or of an enclosing one that a name means.
  Namespace.@Nullable Range table(Name name) {
    return namespaces()
        .flatMap(names -> Stream.ofNullable(names.table(name)))
        .findFirst()
        .orElse(null);
  }

  void checkExists(Name column) {
    if (!sees(column)) {
      throw missingColumn(column);
    }
  }

  RexNode column(Name name) {
    for (Scope scope = this; scope != null; scope = scope.surroundings.outer()) {
      Slot slot = scope.namespace.find(name);
      if (slot != null) {
        return column(scope == this ? null : scope, slot, name.at());
      }
    }
    throw missingColumn(name);
  }

  /// A column that `*` or `table.*` stands for.
  record Expanded(@Nullable Scope owner, Slot slot) {}

  List<Expanded> expand(@Nullable Name table, Position at) {
    if (table == null) {
      if (namespace.tables().isEmpty()) {
        throw SqlError.of(SqlState.SYNTAX_ERROR, "SELECT * with no tables specified is not valid")
            .at(at);
      }
      return expand(null, namespace.columns());
    }
    for (Scope scope = this; scope != null; scope = scope.surroundings.outer()) {
      Namespace.Range range = scope.namespace.table(table);
      if (range != null) {
        return expand(scope == this ? null : scope, range.columns());
      }
    }
    throw missingTable(table);
  }

  private static List<Expanded> expand(@Nullable Scope owner, List<Slot> slots) {
    return slots.stream().map(slot -> new Expanded(owner, slot)).toList();
  }

  /// @param owner the enclosing scope in which `slot` was found, or null if it is of this query
  RexNode column(@Nullable Scope owner, Slot slot, Position at) {
    relations().noteUse(slot);
    Arguments values = (owner == null ? this : owner).arguments;
    if (values != null) {
      RexNode value = values.use(slot.index(), owner != null, at);
      return owner == null ? value : owner.seenFromSubquery(value);
    }
    if (owner == null) {
      return groups == null ? stage.column(slot.index()) : groups.ungrouped(slot, at);
    }
    Groups ownerGroups = owner.groups;
    return owner.stage.correlated(ownerGroups == null ? slot.index() : ownerGroups.key(slot, at));
  }

  /// Declares that the stage's column `index` holds the values of a call.
  void provide(FunctionCall call, int index) {
    computed.put(call, lift(stage.column(index)));
  }

  /// The column for a call of an aggregate or of a set-returning function, or null if this clause
  /// can have no such call.
  @Nullable RexNode computed(FunctionCall call) {
    RexNode aggregate = groups == null ? null : groups.result(call);
    return aggregate != null ? aggregate : computed.get(call);
  }

  /// The nearest enclosing scope that has any of the columns; null if this one has, or none.
  @Nullable Scope enclosingOwner(List<Name> columns) {
    Scope scope = this;
    while (scope != null && columns.stream().noneMatch(scope::owns)) {
      scope = scope.surroundings.outer();
    }
    // To an aggregate, the parameters of a function are constants.
    return scope == null || equals(scope) || scope.arguments != null ? null : scope;
  }

  /// The value of one of this query's aggregates as a subquery sees it; null if it is not computed.
  @Nullable RexNode correlated(FunctionCall aggregate) {
    RexNode result = groups == null ? null : groups.result(aggregate);
    return result == null ? null : stage.correlated(((RexInputRef) finish(result)).getIndex());
  }

  Namespace namespace() {
    return namespace;
  }

  /// Has a volatile value computed once for each row, so that it can be used twice.
  RexNode once(RexNode value, Position at) {
    RexNode column = stage.append(finish(value));
    if (column == null) {
      throw SqlError.unsupported("testing a volatile value more than once in " + clause)
          .at(at)
          .hint("Compute the value in a subquery in FROM.");
    }
    return lift(column);
  }

  /// Turns a whole bound expression into one that reads the stage.
  RexNode finish(RexNode bound) {
    return groups == null ? bound : groups.regroup(bound);
  }

  private RexNode lift(RexNode column) {
    return groups == null ? column : groups.lift(column);
  }

  private Stream<Namespace> namespaces() {
    Scope outer = surroundings.outer();
    return Stream.concat(Stream.of(namespace), outer == null ? Stream.empty() : outer.namespaces());
  }

  private SqlError missingTable(Name table) {
    return Spelling.suggest(
        SqlError.of(SqlState.UNDEFINED_TABLE, "missing FROM-clause entry for table \"%s\"", table)
            .at(table.at()),
        table.last(),
        namespaces().flatMap(each -> each.tables().stream()).map(Namespace.Range::name));
  }

  private SqlError missingColumn(Name name) {
    if (name.isQualified()) {
      return missingTable(name.qualifier());
    }
    if (namespaces().anyMatch(each -> each.table(name) != null)) {
      return SqlError.unsupported("a whole row as a value").at(name.at());
    }
    return Spelling.suggest(
        SqlError.of(SqlState.UNDEFINED_COLUMN, "column \"%s\" does not exist", name).at(name.at()),
        name.last(),
        namespaces().flatMap(each -> each.columns().stream()).map(Slot::name));
  }
}
