package skein.coordinator.transaction;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import skein.cluster.catalog.CatalogEdit;
import skein.coordinator.session.Session;
import skein.core.catalog.Catalog;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.command.CatalogChange;

/// The changes of the catalog that a transaction has made and nobody else sees yet.
///
/// Other transactions change the catalog meanwhile. Whether a change still holds is decided by the
/// code that made it: its statement is compiled again, and must come to the same.
final class CatalogOverlay {
  private final List<Definition> definitions = new ArrayList<>();

  /// `result` is `base` with all definitions applied.
  private @Nullable Catalog base;

  private @Nullable Catalog result;

  /// The catalog as the transaction sees it. Fails if its changes do not fit `committed`.
  Catalog over(Catalog committed) {
    if (definitions.isEmpty()) {
      return committed;
    }
    if (result == null || base == null || base.version() != committed.version()) {
      Catalog catalog = committed;
      for (Definition definition : definitions) {
        if (!definition.fits().test(catalog)) {
          throw SqlError.of(
                  SqlState.WRITE_CONFLICT,
                  "could not serialize access due to a concurrent change of the catalog")
              .hint("Run the transaction again.");
        }
        for (CatalogChange change : definition.changes()) {
          catalog = change.applyTo(catalog, Session.privateCatalogVersion());
        }
      }
      base = committed;
      result = catalog;
    }
    return result;
  }

  /// @param changed what `definition` makes of the catalog that [#over] last returned, for
  ///   `committed`
  void add(Definition definition, Catalog committed, Catalog changed) {
    definitions.add(definition);
    base = committed;
    result = changed;
  }

  int size() {
    return definitions.size();
  }

  /// Keeps only the first definitions.
  void truncate(int size) {
    if (size < definitions.size()) {
      definitions.subList(size, definitions.size()).clear();
      result = null;
    }
  }

  /// What a commit has to write. Whatever was created and dropped again is left out.
  CatalogEdit editOf(Catalog committed) {
    if (definitions.isEmpty()) {
      return CatalogEdit.NONE;
    }
    Catalog changed = over(committed);
    return CatalogEdit.NONE
        .dropping(
            except(committed.schemas(), changed.schemas()::contains),
            except(committed.entries(), entry -> changed.entry(entry.id()) != null),
            except(committed.tablespaces(), space -> changed.tablespace(space.name()) != null))
        .putting(
            except(changed.schemas(), committed.schemas()::contains),
            except(changed.entries(), each -> each.equals(committed.entry(each.id()))),
            except(changed.tablespaces(), each -> each.equals(committed.tablespace(each.name()))));
  }

  private static <T> List<T> except(Collection<T> all, Predicate<T> unwanted) {
    return all.stream().filter(unwanted.negate()).toList();
  }
}
