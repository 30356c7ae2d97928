package skein.engine.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import skein.core.value.Bytes;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.core.value.TextBuilder;

/// The type json, which keeps blanks, the order of keys and repeated keys, and is parsed at each
/// use.
enum TextForm implements JsonForm {
  INSTANCE;

  @Override
  public Bytes parse(Bytes text) {
    return JsonReader.read(
        text,
        parser -> {
          JsonReader.skip(parser);
          return text;
        });
  }

  @Override
  public Bytes print(Bytes value) {
    return value;
  }

  @Override
  public JsonType type(Bytes value) {
    int first = 0;
    while (value.at(first) <= ' ') {
      first++;
    }
    return switch (value.at(first)) {
      case '{' -> JsonType.OBJECT;
      case '[' -> JsonType.ARRAY;
      case '"' -> JsonType.STRING;
      case 't', 'f' -> JsonType.BOOLEAN;
      case 'n' -> JsonType.NULL;
      default -> JsonType.NUMBER;
    };
  }

  @Override
  public Bytes contents(Bytes container) {
    return JsonReader.read(
        container,
        parser -> {
          var children = new ListBuilder();
          while (!parser.nextToken().isStructEnd()) {
            if (parser.hasToken(JsonToken.FIELD_NAME)) {
              JsonReader.appendText(parser, children.contents());
              children.endEntry();
            } else {
              children.add(currentValue(container, parser));
            }
          }
          return children.build();
        });
  }

  private static Bytes currentValue(Bytes text, JsonParser parser) throws IOException {
    int start = (int) parser.currentTokenLocation().getByteOffset();
    JsonReader.skip(parser);
    return text.slice(start, (int) parser.currentLocation().getByteOffset());
  }

  @Override
  public @Nullable Bytes member(Bytes value, Bytes key) {
    if (type(value) != JsonType.OBJECT) {
      return null;
    }
    PackedList pairs = children(value);
    for (int index = pairs.size() - 2; index >= 0; index -= 2) {
      if (pairs.bytes(index).equals(key)) {
        return pairs.bytes(index + 1);
      }
    }
    return null;
  }

  @Override
  public Bytes unquote(Bytes string) {
    return Jsonb.text(JsonbParser.parse(string));
  }

  @Override
  public Bytes string(Bytes text) {
    var out = new TextBuilder(text.length() + 2L);
    JsonPrinter.quote(text, out);
    return out.build();
  }

  @Override
  public Bytes literal(JsonType type, Bytes text) {
    return text;
  }

  @Override
  public Bytes container(JsonType type, ListBuilder children, Spacing spacing) {
    boolean isObject = type == JsonType.OBJECT;
    Bytes comma = Bytes.of(spacing.comma());
    var out = new TextBuilder(children.contents().size() + 2L);
    out.append(isObject ? "{" + spacing.padding() : "[");
    int index = 0;
    while (index < children.size()) {
      out.append(index == 0 ? Bytes.EMPTY : comma);
      if (isObject) {
        JsonPrinter.quote(children.bytes(index++), out);
        out.append(spacing.colon());
      }
      out.append(children.bytes(index++));
    }
    out.append(isObject ? spacing.padding() + "}" : "]");
    return out.build();
  }
}
