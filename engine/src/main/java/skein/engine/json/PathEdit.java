package skein.engine.json;

import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;

/// Changes what a path leads to in a jsonb value.
public final class PathEdit {
  /// What is done at the end of the path.
  public enum Action {
    DELETE,
    REPLACE,
    REPLACE_OR_ADD,
    INSERT_BEFORE,
    INSERT_AFTER,
    /// As a subscript does: it also makes what the path lacks, and fills gaps in arrays with null.
    ASSIGN;

    private boolean adds() {
      return this != DELETE && this != REPLACE;
    }

    private boolean inserts() {
      return this == INSERT_BEFORE || this == INSERT_AFTER;
    }
  }

  private final PackedList path;
  private final Action action;
  private final Bytes newValue;

  /// @param path keys and indexes, as text
  public PathEdit(PackedList path, Action action, Bytes newValue) {
    this.path = path;
    this.action = action;
    this.newValue = newValue;
  }

  public Bytes apply(Bytes document) {
    if (action != Action.ASSIGN && !Jsonb.type(document).isContainer()) {
      throw invalid("cannot " + (action == Action.DELETE ? "delete" : "set") + " path in scalar");
    }
    return path.size() == 0 ? document : edit(document, 0);
  }

  private Bytes edit(Bytes value, int level) {
    return switch (Jsonb.type(value)) {
      case OBJECT -> editObject(value, level);
      case ARRAY -> editArray(value, level);
      default -> {
        if (action == Action.ASSIGN) {
          throw invalid("cannot replace existing key")
              .hint("The path assumes key is a composite object, but it is a scalar value.");
        }
        var _ = step(level);
        yield value;
      }
    };
  }

  private Bytes editObject(Bytes object, int level) {
    Bytes key = step(level);
    Bytes old = Jsonb.member(object, key);
    if (old == null && !mayAdd(level)) {
      return object;
    }
    if (old != null && isLast(level) && action.inserts()) {
      throw invalid("cannot replace existing key")
          .hint("Try using the function jsonb_set to replace key value.");
    }
    Bytes changed = old == null ? made(level + 1) : changed(old, level);
    PackedList pairs = Jsonb.children(object);
    var result = new ListBuilder();
    for (int index = 0; index < pairs.size(); index += 2) {
      if (!pairs.bytes(index).equals(key)) {
        result.add(pairs, index, index + 2);
      }
    }
    if (changed != null) {
      result.add(key);
      result.add(changed);
    }
    return Jsonb.container(JsonType.OBJECT, result);
  }

  private Bytes editArray(Bytes array, int level) {
    PackedList elements = Jsonb.children(array);
    int size = elements.size();
    long index = index(level);
    long position = index < 0 ? index + size : index;
    var result = new ListBuilder();
    if (position >= 0 && position < size) {
      boolean inserts = isLast(level) && action.inserts();
      int at = (int) position + (inserts && action == Action.INSERT_AFTER ? 1 : 0);
      Bytes changed = changed(elements.bytes((int) position), level);
      result.add(elements, 0, at);
      if (changed != null) {
        result.add(changed);
      }
      result.add(elements, inserts ? at : at + 1, size);
    } else if (!mayAdd(level)) {
      return array;
    } else if (position >= size) {
      result.addAll(elements);
      fillGap(result, position);
      result.add(made(level + 1));
    } else if (action == Action.ASSIGN) {
      throw invalid("path element at position " + (level + 1) + " is out of range: " + index);
    } else {
      result.add(newValue);
      result.addAll(elements);
    }
    return Jsonb.container(JsonType.ARRAY, result);
  }

  /// Null if the value is to go.
  private @Nullable Bytes changed(Bytes old, int level) {
    if (!isLast(level)) {
      return edit(old, level + 1);
    }
    return action == Action.DELETE ? null : newValue;
  }

  /// The new value, within the containers that the path names from `level` on.
  private Bytes made(int level) {
    if (level == path.size()) {
      return newValue;
    }
    Jsonb.checkDepth(level);
    Integer index = JsonForm.index(step(level));
    var children = new ListBuilder();
    if (index == null) {
      children.add(step(level));
    } else {
      fillGap(children, index);
    }
    children.add(made(level + 1));
    return Jsonb.container(index == null ? JsonType.OBJECT : JsonType.ARRAY, children);
  }

  private void fillGap(ListBuilder elements, long size) {
    if (action == Action.ASSIGN) {
      ListBuilder.checkSize(size);
      while (elements.size() < size) {
        elements.add(Jsonb.NULL);
      }
    }
  }

  private boolean mayAdd(int level) {
    return action == Action.ASSIGN || (isLast(level) && action.adds());
  }

  private boolean isLast(int level) {
    return level == path.size() - 1;
  }

  private Bytes step(int level) {
    if (path.isNull(level)) {
      throw SqlError.of(
          SqlState.NULL_VALUE_NOT_ALLOWED, "path element at position %d is null", level + 1);
    }
    return path.bytes(level);
  }

  private int index(int level) {
    Integer index = JsonForm.index(step(level));
    if (index == null) {
      throw SqlError.of(
          SqlState.INVALID_TEXT_REPRESENTATION,
          "path element at position %d is not an integer: \"%s\"",
          level + 1,
          step(level));
    }
    return index;
  }

  private static SqlError invalid(String message) {
    return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", message);
  }
}
