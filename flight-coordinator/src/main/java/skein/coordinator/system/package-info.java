/// The views in the schema `skein`, which show the warehouse's own state. A view is one declaration
/// in [skein.coordinator.system.SystemViews]: its columns, and how to find its rows.
@NullMarked
package skein.coordinator.system;

import org.jspecify.annotations.NullMarked;
