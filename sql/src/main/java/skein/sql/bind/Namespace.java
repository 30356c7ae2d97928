package skein.sql.bind;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.sql.algebra.Writes;
import skein.sql.syntax.Name;
import skein.sql.syntax.Spelling;

/// The names of the columns of a FROM clause, or of a part of one.
///
/// @param columns what `*` stands for; with the tables' hidden columns, what a bare name can mean
/// @param tables what a qualifier can mean
/// @param locks where the ids are of the rows that the query is to lock
record Namespace(List<Slot> columns, List<Range> tables, List<Writes.Lock> locks) {
  static final Namespace EMPTY = new Namespace(List.of(), List.of(), List.of());

  /// What a subquery without an alias goes by. No name that can be written equals it.
  static final String UNNAMED = "";

  /// A hidden column that is NULL only where an outer join lacks the table's row. No name that can
  /// be written has a zero byte.
  static final String PRESENT = "\0present";

  /// @param index the column's position in the row
  /// @param origin null unless it is a column of a relation in the catalog
  record Slot(String name, int index, @Nullable Origin origin) {
    Slot(String name, int index) {
      this(name, index, null);
    }

    Slot named(String changed) {
      return new Slot(changed, index, origin);
    }
  }

  record Origin(long relationId, int columnId) {}

  /// @param schema null if the table goes by an alias
  /// @param hidden columns that `*` leaves out
  /// @param isOptional whether an outer join can lack its row
  record Range(
      String name,
      @Nullable String schema,
      List<Slot> columns,
      List<Slot> hidden,
      boolean isOptional) {
    Range(String name, @Nullable String schema, List<Slot> columns, List<Slot> hidden) {
      this(name, schema, columns, hidden, false);
    }

    @Nullable Slot hidden(String name) {
      return hidden.stream().filter(slot -> slot.name.equals(name)).findFirst().orElse(null);
    }

    boolean isNamed(Name qualifier) {
      List<String> parts = qualifier.parts();
      return name.equals(parts.getLast())
          && (parts.size() == 1 || (parts.size() == 2 && parts.getFirst().equals(schema)));
    }
  }

  static Namespace of(Range table) {
    return new Namespace(table.columns(), List.of(table), List.of());
  }

  Namespace withLocks(List<Writes.Lock> changed) {
    return new Namespace(columns, tables, changed);
  }

  /// The names of one table, with [#PRESENT] at `index`.
  Namespace withPresent(int index) {
    Range table = Iterables.getOnlyElement(tables);
    List<Slot> hidden = concat(table.hidden, List.of(new Slot(PRESENT, index)));
    return new Namespace(
        columns, List.of(new Range(table.name, table.schema, table.columns, hidden)), locks);
  }

  /// The same names, for the side of an outer join that can be missing.
  Namespace optional() {
    return new Namespace(
        columns,
        tables.stream()
            .map(table -> new Range(table.name, table.schema, table.columns, table.hidden, true))
            .toList(),
        locks);
  }

  /// These names without the first table's, whose columns come first.
  Namespace withoutFirstTable() {
    return new Namespace(
        columns.subList(tables.getFirst().columns.size(), columns.size()),
        tables.subList(1, tables.size()),
        locks);
  }

  /// Adds the only table of `other`, unless its name is taken. Its columns need their qualifier.
  Namespace withQualified(Namespace other) {
    Range added = Iterables.getOnlyElement(other.tables);
    return tables.stream().anyMatch(table -> table.name.equals(added.name))
        ? this
        : new Namespace(columns, concat(tables, other.tables), locks);
  }

  static List<Slot> slots(List<String> names) {
    var slots = new ArrayList<Slot>(names.size());
    names.forEach(name -> slots.add(new Slot(name, slots.size())));
    return slots;
  }

  /// The same names for a row that has `offset` more columns in front.
  Namespace shift(int offset) {
    var shifted = new ArrayList<Range>();
    for (Range table : tables) {
      shifted.add(
          new Range(
              table.name,
              table.schema,
              shift(table.columns, offset),
              shift(table.hidden, offset),
              table.isOptional));
    }
    return new Namespace(
        shift(columns, offset), shifted, RowLocks.moved(locks, index -> index + offset));
  }

  private static List<Slot> shift(List<Slot> slots, int offset) {
    return slots.stream()
        .map(slot -> new Slot(slot.name, slot.index + offset, slot.origin))
        .toList();
  }

  /// The names of both, which number the columns of the same row.
  Namespace and(Namespace other, Position at) {
    for (Range left : tables) {
      for (Range right : other.tables) {
        boolean schemasDiffer =
            left.schema != null && right.schema != null && !left.schema.equals(right.schema);
        if (left.name.equals(right.name) && !left.name.equals(UNNAMED) && !schemasDiffer) {
          throw SqlError.of(
                  SqlState.DUPLICATE_ALIAS, "table name \"%s\" specified more than once", left.name)
              .at(at);
        }
      }
    }
    return new Namespace(
        concat(columns, other.columns), concat(tables, other.tables), concat(locks, other.locks));
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    var both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  @Nullable Range table(Name qualifier) {
    Range found = null;
    for (Range table : tables) {
      if (table.isNamed(qualifier)) {
        if (found != null) {
          throw SqlError.of(
                  SqlState.AMBIGUOUS_ALIAS, "table reference \"%s\" is ambiguous", qualifier)
              .at(qualifier.at());
        }
        found = table;
      }
    }
    return found;
  }

  /// The column that `name` means here, or null if it has to be looked for further out.
  @Nullable Slot find(Name name) {
    if (!name.isQualified()) {
      Slot slot = only(columns, name);
      return slot != null
          ? slot
          : only(tables.stream().flatMap(table -> table.hidden.stream()).toList(), name);
    }
    Range table = table(name.qualifier());
    if (table == null) {
      return null;
    }
    Slot slot = only(table.columns, name);
    slot = slot != null ? slot : only(table.hidden, name);
    if (slot == null) {
      throw Spelling.suggest(
          SqlError.of(SqlState.UNDEFINED_COLUMN, "column %s does not exist", name).at(name.at()),
          name.last(),
          table.columns.stream().map(Slot::name));
    }
    return slot;
  }

  static @Nullable Slot only(List<Slot> slots, Name name) {
    String wanted = name.last();
    Slot found = null;
    for (Slot slot : slots) {
      if (slot.name.equals(wanted)) {
        if (found != null) {
          throw SqlError.of(SqlState.AMBIGUOUS_COLUMN, "column reference \"%s\" is ambiguous", name)
              .at(name.at());
        }
        found = slot;
      }
    }
    return found;
  }
}
