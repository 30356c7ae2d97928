package skein.sql.bind;

import java.util.HashSet;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.parser.Nesting;
import skein.sql.syntax.Name;
import skein.sql.syntax.Query;

/// Binds a WITH clause. Each place that names one of its queries gets a copy of that query.
final class WithClause {
  private WithClause() {}

  /// The surroundings of the clause's body.
  static Surroundings bind(Query.With with, Context context, Surroundings outside) {
    Surroundings surroundings = outside;
    var names = new HashSet<String>();
    for (Query.CommonTable table : with.tables()) {
      Name name = table.name();
      // Each may read the one before it, which nests them as deeply.
      Nesting.check(names.size(), name.at());
      if (!names.add(name.last())) {
        throw SqlError.of(
                SqlState.DUPLICATE_ALIAS, "WITH query name \"%s\" specified more than once", name)
            .at(name.at());
      }
      if (with.isRecursive()) {
        surroundings = surroundings.with(name.last(), WithClause::refuseRecursion);
      }
    }
    for (Query.CommonTable table : with.tables()) {
      surroundings =
          surroundings.with(table.name().last(), new Copies(table, context, surroundings));
    }
    return surroundings;
  }

  private static BoundQuery refuseRecursion(Name reference) {
    throw SqlError.unsupported("a recursive query").at(reference.at());
  }

  private static final class Copies implements CommonTable {
    private final Query.CommonTable table;
    private final Context context;
    private final Surroundings surroundings;
    private final BoundQuery first;
    private final boolean isVolatile;
    private boolean isUsed;

    /// The first copy is made at once, so that a query that nothing uses is checked too.
    Copies(Query.CommonTable table, Context context, Surroundings surroundings) {
      this.table = table;
      this.context = context;
      this.surroundings = surroundings;
      int volatileBefore = context.volatileCount();
      this.first = copy();
      this.isVolatile = context.volatileCount() > volatileBefore;
    }

    private BoundQuery copy() {
      BoundQuery query = new QueryBinder(context, surroundings).bind(table.query());
      return new BoundQuery(
          query.rows(), BoundQuery.rename(query.names(), table.columns(), table.name()));
    }

    @Override
    public BoundQuery use(Name reference) {
      if (!isUsed) {
        isUsed = true;
        return first;
      }
      if (isVolatile) {
        throw SqlError.unsupported("reading a WITH query that calls a volatile function twice")
            .at(reference.at())
            .hint("Store its rows with CREATE TABLE AS.");
      }
      context.countCopy(reference.at());
      return copy();
    }
  }
}
