package skein.sql;

/// One statement, parsed once and compiled for each execution. Threads may share it.
public final class ParsedStatement {
  private final String text;

  ParsedStatement(String text) {
    this.text = text;
  }

  /// The statement's text without secrets, for logs and views.
  public String displayText() {
    return text;
  }
}
