/// What the warehouse holds: schemas, tables, views, tablespaces and statistics, as immutable
/// records. They are stored as JSON, so their names are part of the catalog's format.
@NullMarked
package skein.core.catalog;

import org.jspecify.annotations.NullMarked;
