package skein.core.plan;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The options of `COPY … (FORMAT csv)`. One that is null was not given: the reader then takes it
/// from the file if only one reading fits, and otherwise asks for it.
///
/// @param nullText the unquoted text that stands for NULL
/// @param skip the number of lines above the header or the first row
/// @param trim whether blanks around fields are dropped
/// @param skipEmptyRows whether a row of bare delimiters is skipped or is a row of NULLs
/// @param forceNull columns in which a quoted `nullText` is NULL too
/// @param forceNotNull columns in which `nullText` is a value like any other
public record CsvOptions(
    @Nullable Character delimiter,
    char quote,
    char escape,
    @Nullable Header header,
    String nullText,
    @Nullable String encoding,
    @Nullable Integer skip,
    @Nullable Boolean trim,
    @Nullable Boolean skipEmptyRows,
    @Nullable DateOrder dateOrder,
    @Nullable Character decimalSeparator,
    List<String> forceNull,
    List<String> forceNotNull) {
  private static final List<String> NAMES =
      List.of(
          "delimiter",
          "quote",
          "escape",
          "header",
          "null",
          "encoding",
          "skip",
          "trim",
          "skip_empty_rows",
          "date_order",
          "decimal_separator");

  public static final CsvOptions DEFAULT = of(Map.of(), List.of(), List.of());

  public enum Header {
    FALSE,
    TRUE,
    /// The header must name the columns, in their order.
    MATCH,
    /// Fields go to the columns that the header names; other fields are left out.
    BY_NAME
  }

  public enum DateOrder {
    DMY,
    MDY,
    YMD
  }

  /// Checks the options as the user wrote them.
  ///
  /// @param options by lower-case name; one without a value has the value `true`
  public static CsvOptions of(
      Map<String, String> options, List<String> forceNull, List<String> forceNotNull) {
    for (String name : options.keySet()) {
      if (!NAMES.contains(name)) {
        throw SqlError.of(SqlState.SYNTAX_ERROR, "option \"%s\" not recognized", name)
            .hint(
                "The options are format, %s, force_null, force_not_null.",
                String.join(", ", NAMES));
      }
    }
    char quote = Objects.requireNonNullElse(character(options, "quote"), '"');
    var checked =
        new CsvOptions(
            character(options, "delimiter"),
            quote,
            Objects.requireNonNullElse(character(options, "escape"), quote),
            choice(options, "header", Header.values()),
            options.getOrDefault("null", ""),
            options.get("encoding"),
            count(options, "skip"),
            flag(options, "trim"),
            flag(options, "skip_empty_rows"),
            choice(options, "date_order", DateOrder.values()),
            character(options, "decimal_separator"),
            List.copyOf(forceNull),
            List.copyOf(forceNotNull));
    checked.checkCombination();
    return checked;
  }

  private void checkCombination() {
    char separator = Objects.requireNonNullElse(delimiter, ',');
    if (separator == quote) {
      throw invalid("delimiter and quote must be different");
    }
    if (nullText.chars().anyMatch(c -> c == separator || c == quote || c == '\n' || c == '\r')) {
      throw invalid("null must not contain the delimiter, the quote or a line break");
    }
    if (decimalSeparator != null && decimalSeparator != '.' && decimalSeparator != ',') {
      throw invalid("decimal_separator must be '.' or ','");
    }
  }

  private static @Nullable Character character(Map<String, String> options, String name) {
    String text = options.get(name);
    if (text == null) {
      return null;
    }
    if (text.length() != 1 || text.charAt(0) > 127) {
      throw SqlError.of(
              SqlState.FEATURE_NOT_SUPPORTED, "COPY %s must be a single one-byte character", name)
          .hint("A tab is written E'\\t'.");
    }
    if (text.equals("\n") || text.equals("\r")) {
      throw invalid(name + " cannot be newline or carriage return");
    }
    return text.charAt(0);
  }

  private static @Nullable Integer count(Map<String, String> options, String name) {
    String text = options.get(name);
    if (text != null && !text.matches("\\d{1,9}")) {
      throw invalid(name + " must be a whole number from 0 to 999999999");
    }
    return text == null ? null : Integer.valueOf(text);
  }

  private static @Nullable Boolean flag(Map<String, String> options, String name) {
    return choice(options, name, new Boolean[] {true, false});
  }

  private static <T> @Nullable T choice(Map<String, String> options, String name, T[] choices) {
    String text = options.get(name);
    if (text == null) {
      return null;
    }
    String word =
        switch (text.toLowerCase(Locale.ROOT)) {
          case "on", "1" -> "true";
          case "off", "0" -> "false";
          default -> text;
        };
    for (T choice : choices) {
      if (choice.toString().equalsIgnoreCase(word)) {
        return choice;
      }
    }
    throw invalid(name + " must be one of " + List.of(choices).toString().toLowerCase(Locale.ROOT));
  }

  private static SqlError invalid(String reason) {
    return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "COPY %s", reason);
  }
}
