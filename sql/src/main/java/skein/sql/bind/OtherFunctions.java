package skein.sql.bind;

import java.util.regex.Pattern;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.engine.function.FunctionCatalog;

/// The names of functions that PostgreSQL and its peers have. A call of one that the engine does
/// not declare is unsupported, where any other name is a mistake.
final class OtherFunctions {
  private static final Pattern NAMES =
      Pattern.compile(
          """
          # Arrays, JSON, XML, ranges, text search and the catalog
          \\w*array\\w* | \\w*json\\w*
          | xml\\w+ | xpath\\w* | \\w+range | range_\\w+ | \\w*to_ts(vector|query) | ts_\\w+
          | pg_\\w+ | gp_\\w+ | has_\\w+_privilege | (obj|col)_description | format_type | to_reg\\w+
          | version | current_(database|schemas|setting|query) | set_config | txid_\\w+ | inet_\\w+
          | num_(non)?nulls
          # Text and bytes
          | regexp_\\w+ | parse_ident | crc32c? | to_(bin|oct) | casefold | to_ascii | hash(text|int[248])(extended)?
          # Numbers, times and identifiers
          | erfc? | l?gamma | setseed | timeofday | uuid\\w+
          # Files
          | read_(csv|json|parquet)
          """,
          Pattern.COMMENTS);

  private OtherFunctions() {}

  /// @throws SqlError with 0A000 if `name` is such a function
  static void refuse(String name, Position at) {
    if (FunctionCatalog.overloads(name).isEmpty() && NAMES.matcher(name).matches()) {
      throw SqlError.unsupported("the function " + name).at(at);
    }
  }
}
