package skein.sql.bind;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Index;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.algebra.Algebra;
import skein.sql.parser.Nesting;
import skein.sql.syntax.Modification;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;

/// Binds a WITH clause. A place that names one of its queries gets a copy of that query, so that
/// the two are optimized together. The exceptions run once, as steps before the statement: a query
/// that writes or locks, and one that is named twice and might give its copies different rows.
final class WithClause {
  private WithClause() {}

  /// The surroundings of the body of a clause that is inside something else.
  static Surroundings bind(Query.With with, Context context, Surroundings outside) {
    return bind(with, context, outside, false);
  }

  /// The same for a statement's own clause, which alone may write.
  static Surroundings bindOutermost(Query.With with, Context context, Surroundings outside) {
    return bind(with, context, outside, true);
  }

  private static Surroundings bind(
      Query.With with, Context context, Surroundings outside, boolean mayWrite) {
    var names = new HashSet<String>();
    for (Query.CommonTable table : with.tables()) {
      Name name = table.name();
      // Each may read the one before it, which nests them as deeply.
      Nesting.check(names.size(), name.at());
      if (!table.isRecursive()) {
        Traversal.refuse(table);
      }
      if (!names.add(name.last())) {
        throw SqlError.of(
                SqlState.DUPLICATE_ALIAS, "WITH query name \"%s\" specified more than once", name)
            .at(name.at());
      }
    }
    BiFunction<Query.CommonTable, Surroundings, CommonTable> binder =
        (table, visible) ->
            mayWrite && table.query().modification() != null && !table.isRecursive()
                ? writing(table, context, visible)
                : reading(table, context, visible);
    if (with.isRecursive()) {
      return new Siblings(binder).bind(with.tables(), outside);
    }
    Surroundings surroundings = outside;
    for (Query.CommonTable table : with.tables()) {
      surroundings = surroundings.with(table.name().last(), binder.apply(table, surroundings));
    }
    return surroundings;
  }

  private static CommonTable writing(
      Query.CommonTable table, Context context, Surroundings outside) {
    Surroundings surroundings =
        table.query() instanceof Query.With own ? bind(own, context, outside) : outside;
    Modification statement = requireNonNull(table.query().modification());
    BoundQuery returned = new ModificationBinder(context, surroundings).bind(statement);
    CommonTable step = step(table, renamed(returned, table), true, context);
    Table target = surroundings.relations().table(statement.target().table());
    return reference -> {
      if (returned.names().isEmpty()) {
        throw SqlError.of(
                SqlState.FEATURE_NOT_SUPPORTED,
                "WITH query \"%s\" does not have a RETURNING clause",
                reference)
            .at(reference.at());
      }
      if (mayFreeKeys(statement, target, context.environment.catalog())) {
        context.effects.vacate(target);
      }
      return step.use(reference);
    };
  }

  private static boolean mayFreeKeys(Modification statement, Table target, Catalog catalog) {
    return switch (statement) {
      case Modification.Delete _, Modification.Merge _ -> true;
      case Modification.Update update -> setsKey(update.assignments(), target, catalog);
      case Modification.Insert insert ->
          insert.onConflict() != null
              && setsKey(insert.onConflict().assignments(), target, catalog);
    };
  }

  private static boolean setsKey(
      List<Modification.Assignment> assignments, Table target, Catalog catalog) {
    var keyColumns = new HashSet<String>();
    for (Table member : catalog.tree(target)) {
      member.indexes().stream()
          .filter(Index::isUnique)
          .flatMap(index -> member.columnsOf(index).stream())
          .forEach(column -> keyColumns.add(column.name()));
    }
    return assignments.stream()
        .flatMap(
            assignment ->
                switch (assignment) {
                  case Modification.SetColumn set -> Stream.of(set.column());
                  case Modification.SetElement set -> Stream.of(set.column());
                  case Modification.SetFromQuery set -> set.columns().stream();
                })
        .anyMatch(column -> keyColumns.contains(column.last()));
  }

  /// The first copy is made at once, so that a query that nothing uses is checked too.
  private static CommonTable reading(
      Query.CommonTable table, Context context, Surroundings surroundings) {
    Supplier<BoundQuery> copier =
        () ->
            renamed(
                table.isRecursive()
                    ? new RecursiveQuery(table, context).bind(surroundings)
                    : new QueryBinder(context, surroundings).bind(table.query()),
                table);
    int workingReadsBefore = context.workingReads.size();
    int unrepeatableBefore = context.unrepeatableCount();
    int locksBefore = context.effects.lockCount();
    BoundQuery first = copier.get();
    boolean isRepeatable = context.unrepeatableCount() == unrepeatableBefore;
    boolean runsOnce =
        context.effects.lockCount() > locksBefore || (table.isShared() && !isRepeatable);
    return runsOnce
            && context.workingReads.size() == workingReadsBefore
            && RelOptUtil.getVariablesUsed(first.rows()).isEmpty()
        ? step(table, first, false, context)
        : new Copies(first, copier, isRepeatable, context);
  }

  private static BoundQuery renamed(BoundQuery query, Query.CommonTable table) {
    return new BoundQuery(
        table.isMaterialized() && table.query().modification() == null
            ? Algebra.fence(query.rows())
            : query.rows(),
        BoundQuery.rename(query.names(), table.columns(), table.name()));
  }

  private static CommonTable step(
      Query.CommonTable table, BoundQuery query, boolean writes, Context context) {
    Effects.Step step = context.effects.step(table.name().last(), query.rows(), writes);
    return _ -> new BoundQuery(step.read(context.algebra), query.names());
  }

  /// The queries of a WITH RECURSIVE, which all see each other. Each is bound when it is first
  /// named.
  private static final class Siblings {
    private final BiFunction<Query.CommonTable, Surroundings, CommonTable> binder;
    private final Map<Name, CommonTable> bound = new HashMap<>();
    private final Set<Name> begun = new HashSet<>();
    private @Nullable Surroundings visible;

    Siblings(BiFunction<Query.CommonTable, Surroundings, CommonTable> binder) {
      this.binder = binder;
    }

    Surroundings bind(List<Query.CommonTable> tables, Surroundings outside) {
      Surroundings all = outside;
      for (Query.CommonTable table : tables) {
        all = all.with(table.name().last(), reference -> bound(table).use(reference));
      }
      visible = all;
      tables.forEach(this::bound);
      return all;
    }

    private CommonTable bound(Query.CommonTable table) {
      if (begun.add(table.name())) {
        bound.put(table.name(), binder.apply(table, requireNonNull(visible)));
      }
      CommonTable result = bound.get(table.name());
      if (result == null) {
        throw SqlError.unsupported("mutual recursion between WITH items").at(table.name().at());
      }
      return result;
    }
  }

  private static final class Copies implements CommonTable {
    private final BoundQuery first;
    private final Supplier<BoundQuery> copier;
    private final boolean isRepeatable;
    private final Context context;
    private boolean isUsed;

    Copies(BoundQuery first, Supplier<BoundQuery> copier, boolean isRepeatable, Context context) {
      this.first = first;
      this.copier = copier;
      this.isRepeatable = isRepeatable;
      this.context = context;
    }

    @Override
    public BoundQuery use(Name reference) {
      if (!isRepeatable) {
        if (isUsed) {
          throw SqlError.unsupported("reading twice a correlated WITH query whose rows can vary")
              .at(reference.at());
        }
        context.noteUnrepeatable();
      }
      if (!isUsed) {
        isUsed = true;
        return first;
      }
      context.countCopy(reference.at());
      return copier.get();
    }
  }
}
