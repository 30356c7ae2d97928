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
          \\w*array\\w* | unnest | cardinality | generate_subscripts | string_to_table | \\w*json\\w*
          | xml\\w+ | xpath\\w* | \\w+range | range_\\w+ | \\w*to_ts(vector|query) | ts_\\w+
          | pg_\\w+ | gp_\\w+ | has_\\w+_privilege | (obj|col)_description | format_type | to_reg\\w+
          | version | current_(database|schemas|setting|query) | set_config | txid_\\w+ | inet_\\w+
          | num_(non)?nulls
          # Text and bytes
          | regexp_\\w+ | format | concat(_ws)? | initcap | [lr]pad | repeat | reverse | translate
          | split_part | starts_with | ascii | chr | md5 | sha\\d+ | crc32c? | (en|de)code | to_(hex|bin|oct)
          | quote_\\w+ | parse_ident | normalize | casefold | unistr | to_ascii | convert(_from|_to)?
          | [gs]et_(bit|byte) | bit_(count|length) | overlay | like_escape | similar_to_escape
          # Numbers
          | a?(sin|cos|tan|cot)[dh]? | atan2d? | cbrt | degrees | radians | pi | div | factorial | erfc?
          | l?gamma | log10 | (min_|trim_)?scale | width_bucket | random(_normal)? | setseed
          # Times, formatting and identifiers
          | to_(char|date|number|timestamp) | age | date_(bin|add|subtract) | justify_\\w+ | isfinite
          | make_(date|time|timestamp|timestamptz|interval) | (clock|statement|transaction)_timestamp
          | timeofday | time_bucket(_gapfill)? | locf | interpolate | gen_random_uuid | uuid\\w+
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
