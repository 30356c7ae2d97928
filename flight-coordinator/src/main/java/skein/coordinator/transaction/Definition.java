package skein.coordinator.transaction;

import java.util.List;
import java.util.function.Predicate;
import skein.core.catalog.Catalog;
import skein.sql.command.CatalogChange;

/// What one statement did to the catalog.
///
/// @param fits whether the statement would do the same to another catalog; it may also fail with
///   the error that the statement would meet there
public record Definition(List<CatalogChange> changes, Predicate<Catalog> fits) {}
