package skein.coordinator.system;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import skein.cluster.Snapshot;
import skein.core.catalog.QualifiedName;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.vector.Batch;
import skein.sql.command.Field;
import skein.sql.command.SystemView;

/// A system view that has a row for each of some items.
record ViewDefinition<T>(
    QualifiedName name, Function<Snapshot, List<T>> items, List<Cell<T>> cells) {
  /// A column, and how to find an item's value in it.
  record Cell<T>(Field field, Function<T, @Nullable Datum> value) {}

  static <T> ViewDefinition<T> of(String name, Function<Snapshot, List<T>> items) {
    return of(new QualifiedName(SystemViews.SCHEMA, name), items);
  }

  static <T> ViewDefinition<T> of(QualifiedName name, Function<Snapshot, List<T>> items) {
    return new ViewDefinition<>(name, items, List.of());
  }

  ViewDefinition<T> text(String column, Function<T, @Nullable String> value) {
    return with(
        column,
        SqlType.TEXT,
        item -> {
          String text = value.apply(item);
          return text == null ? null : Datum.of(text);
        });
  }

  /// Columns of the standard for features that Skein lacks, which are always NULL.
  ViewDefinition<T> absent(String... columns) {
    ViewDefinition<T> view = this;
    for (String column : columns) {
      view = view.text(column, _ -> null);
    }
    return view;
  }

  ViewDefinition<T> integer(String column, Function<T, @Nullable Integer> value) {
    return with(
        column,
        SqlType.INTEGER,
        item -> {
          Integer number = value.apply(item);
          return number == null ? null : Datum.of(number.longValue());
        });
  }

  ViewDefinition<T> flag(String column, Predicate<T> value) {
    return with(column, SqlType.BOOLEAN, item -> Datum.of(value.test(item)));
  }

  /// A column of bigints or of another type that is held as a long.
  ViewDefinition<T> number(String column, SqlType type, ToLongFunction<T> value) {
    return with(column, type, item -> Datum.of(value.applyAsLong(item)));
  }

  /// A column of the numbers of segments or shards, where a negative one means none.
  ViewDefinition<T> id(String column, ToIntFunction<T> value) {
    return integer(column, item -> value.applyAsInt(item) < 0 ? null : value.applyAsInt(item));
  }

  private ViewDefinition<T> with(String column, SqlType type, Function<T, @Nullable Datum> value) {
    var more = new ArrayList<>(cells);
    more.add(new Cell<>(new Field(column, type), value));
    return new ViewDefinition<>(name, items, List.copyOf(more));
  }

  SystemView declaration() {
    return new SystemView(name, cells.stream().map(Cell::field).toList());
  }

  Batch rows(Snapshot snapshot) {
    var rows = new ArrayList<List<@Nullable Datum>>();
    for (T item : items.apply(snapshot)) {
      var row = new ArrayList<@Nullable Datum>(cells.size());
      cells.forEach(cell -> row.add(cell.value().apply(item)));
      rows.add(row);
    }
    return Batch.ofRows(cells.stream().map(cell -> cell.field().type()).toList(), rows);
  }
}
