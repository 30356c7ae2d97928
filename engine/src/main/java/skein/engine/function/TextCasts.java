package skein.engine.function;

import static skein.core.type.TypeKind.BIGINT;
import static skein.core.type.TypeKind.BOOLEAN;
import static skein.core.type.TypeKind.BYTEA;
import static skein.core.type.TypeKind.CHAR;
import static skein.core.type.TypeKind.DATE;
import static skein.core.type.TypeKind.DOUBLE;
import static skein.core.type.TypeKind.INTEGER;
import static skein.core.type.TypeKind.INTERVAL;
import static skein.core.type.TypeKind.JSON;
import static skein.core.type.TypeKind.JSONB;
import static skein.core.type.TypeKind.NUMERIC;
import static skein.core.type.TypeKind.REAL;
import static skein.core.type.TypeKind.SMALLINT;
import static skein.core.type.TypeKind.TEXT;
import static skein.core.type.TypeKind.TIME;
import static skein.core.type.TypeKind.TIMESTAMP;
import static skein.core.type.TypeKind.TIMESTAMPTZ;
import static skein.core.type.TypeKind.UUID;
import static skein.core.type.TypeKind.VARCHAR;
import static skein.engine.function.CastContext.ASSIGNMENT;
import static skein.engine.function.CastContext.EXPLICIT;
import static skein.engine.function.CastContext.IMPLICIT;
import static skein.engine.function.Failure.NEVER;
import static skein.engine.function.Volatility.STABLE;

import skein.core.type.SqlType;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.engine.text.CharacterTypes;
import skein.engine.text.ValueText;

/// Casts to and from text. Text that is too long for its type is refused when it is stored, and cut
/// when the cast is written.
public final class TextCasts {
  private TextCasts() {}

  @SqlCast(
      from = {CHAR, VARCHAR, TEXT},
      to = {CHAR, VARCHAR, TEXT},
      context = IMPLICIT)
  public static Bytes assign(CallSite site, Bytes text) {
    return new Bytes(
        text.data(),
        text.start(),
        CharacterTypes.assignedEnd(site.resultType(), text.data(), text.start(), text.end()));
  }

  @SqlCast(
      from = {CHAR, VARCHAR, TEXT},
      to = {CHAR, VARCHAR, TEXT},
      context = EXPLICIT,
      fails = NEVER)
  public static Bytes cut(CallSite site, Bytes text) {
    return new Bytes(
        text.data(),
        text.start(),
        CharacterTypes.truncatedEnd(site.resultType(), text.data(), text.start(), text.end()));
  }

  @SqlCast(
      from = {
        BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, NUMERIC, BYTEA, DATE, TIME, TIMESTAMP,
        INTERVAL, UUID, JSON, JSONB
      },
      to = {CHAR, VARCHAR, TEXT},
      context = ASSIGNMENT)
  @SqlCast(
      from = TIMESTAMPTZ,
      fromArrays = true,
      to = {CHAR, VARCHAR, TEXT},
      context = ASSIGNMENT,
      volatility = STABLE)
  public static Bytes formatAndAssign(CallSite site, Datum value) {
    return assign(site, asText(site, 0, value));
  }

  @SqlCast(
      from = {
        BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, NUMERIC, BYTEA, DATE, TIME, TIMESTAMP,
        INTERVAL, UUID, JSON, JSONB
      },
      to = {CHAR, VARCHAR, TEXT},
      context = EXPLICIT,
      fails = NEVER)
  @SqlCast(
      from = TIMESTAMPTZ,
      fromArrays = true,
      to = {CHAR, VARCHAR, TEXT},
      context = EXPLICIT,
      volatility = STABLE,
      fails = NEVER)
  public static Bytes formatAndCut(CallSite site, Datum value) {
    return cut(site, asText(site, 0, value));
  }

  @SqlCast(
      from = {CHAR, VARCHAR, TEXT},
      to = {
        BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, NUMERIC, BYTEA, DATE, TIME, TIMESTAMP,
        INTERVAL, UUID, JSON, JSONB
      },
      context = EXPLICIT)
  @SqlCast(
      from = {CHAR, VARCHAR, TEXT},
      to = TIMESTAMPTZ,
      toArrays = true,
      context = EXPLICIT,
      volatility = STABLE)
  public static Datum parse(CallSite site, Bytes text) {
    return ValueText.parse(site.resultType(), text, site.zone());
  }

  @SqlCast(from = BYTEA, to = BYTEA, context = IMPLICIT, fails = NEVER)
  @SqlCast(from = UUID, to = UUID, context = IMPLICIT, fails = NEVER)
  @SqlCast(from = JSON, to = JSON, context = IMPLICIT, fails = NEVER)
  @SqlCast(from = JSONB, to = JSONB, context = IMPLICIT, fails = NEVER)
  public static Bytes keep(Bytes value) {
    return value;
  }

  /// An argument cast to text. Unlike what a client is shown, a boolean is spelled out and a char
  /// is not padded.
  static Bytes asText(CallSite site, int argument, Datum value) {
    SqlType type = site.argumentTypes().get(argument);
    if (type.kind().isText()) {
      return (Bytes) value;
    }
    return type.kind() == BOOLEAN
        ? Bytes.of(Boolean.toString(value.asBoolean()))
        : asShown(site, argument, value);
  }

  /// An argument as a client is shown it.
  static Bytes asShown(CallSite site, int argument, Datum value) {
    return ValueText.formatBytes(site.argumentTypes().get(argument), value, site.zone());
  }
}
