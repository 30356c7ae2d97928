package skein.core.value;

import java.util.Locale;

/// What a JSON value is, in the order in which jsonb sorts.
public enum JsonType {
  NULL(0),
  STRING(1),
  NUMBER(2),
  BOOLEAN(3),
  ARRAY(4),
  OBJECT(5);

  private static final JsonType[] BY_CODE = values();

  /// What is stored.
  final int code;

  JsonType(int code) {
    this.code = code;
  }

  static JsonType of(int code) {
    return BY_CODE[code];
  }

  public boolean isContainer() {
    return this == ARRAY || this == OBJECT;
  }

  /// The name that `jsonb_typeof` gives.
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
