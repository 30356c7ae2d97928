/// JSON values: parsing and printing, looking inside them, and editing them.
///
/// [skein.engine.json.JsonForm] hides whether a value is json, which is text, or jsonb, whose
/// layout is in [skein.core.value.Jsonb]. Jackson reads all JSON text.
@NullMarked
package skein.engine.json;

import org.jspecify.annotations.NullMarked;
