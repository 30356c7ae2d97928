package skein.sql.bind;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import skein.core.catalog.Column;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.CsvOptions;
import skein.sql.syntax.Option;
import skein.sql.syntax.Statement;

/// Checks the options of COPY.
final class CopyOptions {
  /// Options of PostgreSQL and words that start Greenplum's clauses.
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "default",
          "freeze",
          "on_error",
          "reject_limit",
          "log_verbosity",
          "force",
          "log",
          "segment",
          "fill",
          "fill_missing_fields",
          "newline",
          "ignore");

  private CopyOptions() {}

  /// @param columns those that the file holds
  static CsvOptions of(Statement.Copy copy, List<Column> columns) {
    var values = new LinkedHashMap<String, String>();
    var lists = new HashMap<String, List<String>>();
    var seen = new HashSet<String>();
    for (Option option : copy.options()) {
      String name = option.name();
      if (UNSUPPORTED.contains(name)) {
        throw SqlError.unsupported("the COPY option \"" + name + "\"").at(option.at());
      }
      if (!seen.add(name)) {
        throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant options")
            .at(option.at());
      }
      boolean takesColumns = name.equals("force_null") || name.equals("force_not_null");
      if (takesColumns == option.columns().isEmpty()) {
        throw SqlError.of(
                SqlState.SYNTAX_ERROR,
                "option \"%s\" takes %s list of columns",
                name,
                takesColumns ? "a" : "no")
            .at(option.at());
      }
      if (takesColumns) {
        List<Column> named = Relations.columns(columns, option.columns(), copy.table().last());
        lists.put(name, named.stream().map(Column::name).toList());
      } else if (option.value() == null && name.equals("null")) {
        throw SqlError.of(SqlState.SYNTAX_ERROR, "null requires a parameter").at(option.at());
      } else {
        values.put(name, Objects.requireNonNullElse(option.value(), "true"));
      }
    }
    checkFormat(Objects.requireNonNullElse(values.remove("format"), "text"));
    return CsvOptions.of(
        values,
        lists.getOrDefault("force_null", List.of()),
        lists.getOrDefault("force_not_null", List.of()));
  }

  private static void checkFormat(String format) {
    switch (format.toLowerCase(Locale.ROOT)) {
      case "csv" -> {}
      case "text", "binary", "json", "parquet" ->
          throw SqlError.unsupported("COPY in the format " + format).hint("Write (FORMAT csv).");
      default ->
          throw SqlError.of(
              SqlState.INVALID_PARAMETER_VALUE, "COPY format \"%s\" not recognized", format);
    }
  }
}
