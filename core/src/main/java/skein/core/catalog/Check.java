package skein.core.catalog;

/// A CHECK constraint. Each partition has those of its parent, and may have more.
///
/// @param sql a condition that must not be false; it names columns by their present names, without
///   a qualifier
/// @param validated false if older rows were not checked (NOT VALID); new rows always are
public record Check(String name, String sql, boolean validated) {}
