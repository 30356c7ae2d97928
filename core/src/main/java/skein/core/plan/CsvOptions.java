package skein.core.plan;

/// The options of `COPY … (FORMAT csv)`. The three characters are ASCII.
///
/// @param nullText the unquoted text that stands for NULL
public record CsvOptions(char delimiter, char quote, char escape, boolean header, String nullText) {
  public static final CsvOptions DEFAULT = new CsvOptions(',', '"', '"', false, "");
}
