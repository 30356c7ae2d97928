package skein.core.catalog;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// A relation's name within its schema.
public record QualifiedName(String schema, String name) {
  private static final String PART =
      "\\G\\s*(\"(?<quoted>(?:[^\"]++|\"\")++)\"|(?<plain>[^\\s%1$s\"]+))\\s*((?<more>[%1$s])|\\z)";
  private static final Pattern DOTTED = Pattern.compile(PART.formatted("."));
  private static final Pattern LISTED = Pattern.compile(PART.formatted(","));

  /// Reads the parts of a name from a string, as PostgreSQL's `regclass` does.
  public static List<String> split(String text) {
    return parts(DOTTED.matcher(text));
  }

  /// Reads names that commas separate.
  public static List<String> splitList(String text) {
    return parts(LISTED.matcher(text));
  }

  private static List<String> parts(Matcher part) {
    var parts = new ArrayList<String>();
    while (part.find()) {
      String quoted = part.group("quoted");
      parts.add(
          quoted != null ? quoted.replace("\"\"", "\"") : Ascii.toLowerCase(part.group("plain")));
      if (part.group("more") == null) {
        return parts;
      }
    }
    throw SqlError.of(SqlState.INVALID_NAME, "invalid name syntax");
  }

  /// Another name in the same schema.
  public QualifiedName sibling(String other) {
    return new QualifiedName(schema, other);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
