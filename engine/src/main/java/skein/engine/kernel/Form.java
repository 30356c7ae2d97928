package skein.engine.kernel;

import java.lang.classfile.TypeKind;
import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Int128;

/// How a kernel holds a value in a local variable.
enum Form {
  LONG(long.class),
  DOUBLE(double.class),
  WIDE(Int128.class),
  BYTES(Bytes.class);

  private final Class<?> javaType;

  Form(Class<?> javaType) {
    this.javaType = javaType;
  }

  static Form of(SqlType type, boolean wideNumerics) {
    return switch (type.kind()) {
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> LONG;
      case REAL, DOUBLE -> DOUBLE;
      case NUMERIC -> wideNumerics ? WIDE : LONG;
      case INTERVAL -> WIDE;
      default -> BYTES;
    };
  }

  Class<?> javaType() {
    return javaType;
  }

  TypeKind localKind() {
    return TypeKind.from(javaType);
  }
}
