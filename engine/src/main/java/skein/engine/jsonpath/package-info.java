/// The SQL/JSON path language, as PostgreSQL has it. [skein.engine.jsonpath.JsonPath] is the entry
/// point.
@NullMarked
package skein.engine.jsonpath;

import org.jspecify.annotations.NullMarked;
