package skein.engine.json;

import org.jspecify.annotations.Nullable;
import skein.core.value.Bytes;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;

/// The type jsonb.
enum BinaryForm implements JsonForm {
  INSTANCE;

  @Override
  public Bytes parse(Bytes text) {
    return JsonbParser.parse(text);
  }

  @Override
  public Bytes print(Bytes value) {
    JsonType type = Jsonb.type(value);
    return type == JsonType.STRING || type.isContainer()
        ? JsonPrinter.print(value)
        : Jsonb.text(value);
  }

  @Override
  public JsonType type(Bytes value) {
    return Jsonb.type(value);
  }

  @Override
  public Bytes contents(Bytes container) {
    return Jsonb.contents(container);
  }

  @Override
  public @Nullable Bytes member(Bytes value, Bytes key) {
    return Jsonb.member(value, key);
  }

  /// PostgreSQL holds a jsonb scalar as an array of one, which shows.
  @Override
  public @Nullable Bytes element(Bytes value, long index) {
    return !type(value).isContainer() && (index == 0 || index == -1)
        ? value
        : JsonForm.super.element(value, index);
  }

  @Override
  public Bytes unquote(Bytes string) {
    return Jsonb.text(string);
  }

  @Override
  public Bytes string(Bytes text) {
    return Jsonb.scalar(JsonType.STRING, text);
  }

  @Override
  public Bytes literal(JsonType type, Bytes text) {
    return Jsonb.scalar(type, text);
  }

  @Override
  public Bytes container(JsonType type, ListBuilder children, Spacing spacing) {
    return Jsonb.container(type, children);
  }
}
