package skein.engine.function;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.QualifiedName;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.json.Json;
import skein.core.value.Bytes;
import skein.core.value.Datum;

/// What `obj_description` and `col_description` come to. A relation's name may differ from row to
/// row, so the binder passes all comments as a constant, and a plan needs no catalog.
public final class DescriptionFunctions {
  public static final String DESCRIPTION = "relation_description(text,text,integer)";

  private DescriptionFunctions() {}

  /// @param bySchema for each relation and index, its comments by the positions of the columns,
  ///   with its own at 0
  public record Known(
      List<String> searchPath, Map<String, Map<String, Map<Integer, String>>> bySchema) {
    public Datum toConstant() {
      return Bytes.of(Json.write(this));
    }
  }

  /// The comments of one call.
  public static final class Lookup implements CallState {
    private final Known known;

    public Lookup(CallSite site) {
      known =
          Json.read(((Bytes) requireNonNull(site.constants().getFirst())).toArray(), Known.class);
    }
  }

  @SqlFunction("relation_description(text, text, integer) -> text")
  public static @Nullable String description(
      Lookup lookup, Bytes known, String relation, long position) {
    List<String> parts = QualifiedName.split(relation);
    List<String> schemas =
        parts.size() == 1 ? lookup.known.searchPath() : List.of(parts.get(parts.size() - 2));
    for (String schema : schemas) {
      Map<Integer, String> comments =
          lookup.known.bySchema().getOrDefault(schema, Map.of()).get(parts.getLast());
      if (comments != null) {
        return comments.get((int) position);
      }
    }
    throw SqlError.of(
        SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", String.join(".", parts));
  }
}
