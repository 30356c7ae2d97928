package skein.sql.bind;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.syntax.Name;
import skein.sql.syntax.Window;

/// The WINDOW clause of one SELECT.
final class NamedWindows {
  private final Map<String, Window> byName = new HashMap<>();

  NamedWindows(List<Window.Definition> definitions) {
    for (var definition : definitions) {
      Name name = definition.name();
      if (byName.put(name.last(), resolve(definition.window())) != null) {
        throw SqlError.of(SqlState.WINDOWING_ERROR, "window \"%s\" is already defined", name)
            .at(name.at());
      }
    }
  }

  /// The window with what it takes from a named one filled in.
  Window resolve(Window window) {
    Name name = window.base();
    if (name == null) {
      return window;
    }
    Window base = byName.get(name.last());
    if (base == null) {
      throw SqlError.of(SqlState.UNDEFINED_OBJECT, "window \"%s\" does not exist", name)
          .at(name.at());
    }
    if (window.isReference()) {
      return base;
    }
    if (!window.partition().isEmpty() || (!window.order().isEmpty() && !base.order().isEmpty())) {
      String clause = window.partition().isEmpty() ? "ORDER BY" : "PARTITION BY";
      throw SqlError.of(
              SqlState.WINDOWING_ERROR, "cannot override %s clause of window \"%s\"", clause, name)
          .at(name.at());
    }
    if (base.frame() != null) {
      throw SqlError.of(
              SqlState.WINDOWING_ERROR,
              "cannot copy window \"%s\" because it has a frame clause",
              name)
          .at(name.at());
    }
    return new Window(
        null,
        false,
        base.partition(),
        base.order().isEmpty() ? window.order() : base.order(),
        window.frame(),
        window.at());
  }
}
