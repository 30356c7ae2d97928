package skein.core.catalog;

/// What COMMENT ON has said of something.
public record Comment(long id, Subject subject, String text) implements CatalogEntry {
  public enum Part {
    WHOLE,
    COLUMN,
    INDEX,
    CONSTRAINT,
    SCHEMA
  }

  /// @param memberId the id of a relation or a function, or else [#DATABASE]
  /// @param key a column's id, the name of any other part, and empty for the whole
  public record Subject(long memberId, Part part, String key) {
    public static final long DATABASE = 0;

    public static Subject of(SchemaMember member) {
      return new Subject(member.id(), Part.WHOLE, "");
    }

    public static Subject of(Relation relation, Column column) {
      return new Subject(relation.id(), Part.COLUMN, Integer.toString(column.id()));
    }

    public static Subject ofSchema(String schema) {
      return new Subject(DATABASE, Part.SCHEMA, schema);
    }
  }
}
