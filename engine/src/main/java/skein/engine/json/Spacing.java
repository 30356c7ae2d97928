package skein.engine.json;

/// Where the functions that build json put blanks. Each of PostgreSQL's has its own habit.
///
/// @param padding what follows the brace that opens an object, and precedes the one that closes it
public record Spacing(String comma, String colon, String padding) {
  /// Of `to_json` and `json_strip_nulls`.
  public static final Spacing TIGHT = new Spacing(",", ":", "");

  /// Of `json_build_object` and `json_build_array`.
  public static final Spacing BUILT = new Spacing(", ", " : ", "");

  /// Of `json_object_agg`.
  public static final Spacing AGGREGATED = new Spacing(", ", " : ", " ");

  /// Of `json_agg` for rows and arrays.
  public static final Spacing AGGREGATED_LINES = new Spacing(", \n ", " : ", " ");
}
