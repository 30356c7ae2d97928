package skein.federation.csv;

/// The bytes that give a file its structure.
///
/// @param lineEnd a line feed, which carriage returns may precede, or a carriage return alone
/// @param trim whether unquoted blanks around a field are dropped
record Syntax(byte delimiter, byte quote, byte escape, byte lineEnd, boolean trim) {
  static final byte LF = '\n';
  static final byte CR = '\r';
}
