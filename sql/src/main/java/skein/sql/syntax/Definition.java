package skein.sql.syntax;

import java.util.List;

/// A statement that creates, alters or drops something.
public sealed interface Definition {
  record CreateSchema(Name name, boolean ifNotExists) implements Definition {}

  record CreateTable(Name name, boolean ifNotExists, TableShape shape, List<TableClause> clauses)
      implements Definition {}

  /// @param sql the text of `query`
  record CreateView(Name name, boolean orReplace, List<Name> columns, Query query, String sql)
      implements Definition {}

  record CreateTablespace(Name name, String location, List<Option> options) implements Definition {}

  record Drop(Kind kind, List<Name> names, boolean ifExists, boolean cascade)
      implements Definition {
    public enum Kind {
      SCHEMA,
      TABLE,
      VIEW,
      TABLESPACE
    }
  }

  record SetTablespace(Name table, boolean ifExists, Name tablespace) implements Definition {}
}
