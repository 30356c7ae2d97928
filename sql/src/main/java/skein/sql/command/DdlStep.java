package skein.sql.command;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.LockMode;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.plan.QueryPlan;
import skein.core.value.Bytes;

/// A step of a statement that defines things. The steps run in order in one transaction, each as a
/// command of its own. Locks come first: once they are held, the statement needs a fresh snapshot,
/// and must be compiled again if that has another catalog.
public sealed interface DdlStep {
  record Lock(List<Long> relationIds, LockMode mode) implements DdlStep {}

  record Change(CatalogChange change) implements DdlStep {}

  /// Fails the statement with `violation` if the plan returns a row.
  ///
  /// @param violation is given the text of the first row's values
  record Verify(QueryPlan plan, Function<List<@Nullable String>, SqlError> violation)
      implements DdlStep {}

  /// Runs a plan that writes rows. As with CREATE TABLE AS, `target` and its partitions may enter
  /// the catalog only in a later step.
  record Copy(Table target, QueryPlan plan) implements DdlStep {}

  /// Runs the query of a materialized view into its table.
  record Fill(Command.Write write) implements DdlStep {}

  /// Hands the jar of a new function to all processes. Its code can do all that they can.
  record StoreJar(String digest, Bytes jar) implements DdlStep {}

  /// Has the stored rows of tables indexed as their records now say. A duplicate in a unique key
  /// fails the statement.
  record BuildIndexes(List<Table> leaves) implements DdlStep {}
}
