package skein.engine.scan;

/// Which rows of a row group a test passes, as far as can be told without reading them.
enum Verdict {
  NONE,
  SOME,
  ALL
}
