package skein.engine.function;

import static java.util.Objects.requireNonNull;
import static skein.engine.function.Volatility.VOLATILE;

import java.util.Set;
import skein.core.catalog.Sequence;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.json.Json;
import skein.core.value.Bytes;
import skein.core.value.Datum;

/// The functions of sequences. Users name a sequence; the binder replaces that first argument with
/// its [#definition], so a plan needs no catalog.
public final class SequenceFunctions {
  /// The functions whose first argument is a sequence.
  public static final Set<String> OF_A_SEQUENCE = Set.of("nextval", "currval", "setval");

  private SequenceFunctions() {}

  public static Datum definition(Sequence sequence) {
    return Bytes.of(Json.write(sequence));
  }

  private static Sequence sequence(Datum definition) {
    return Json.read(((Bytes) definition).toArray(), Sequence.class);
  }

  /// The name to show for a [#definition].
  public static String name(Datum definition) {
    return sequence(definition).name().toString();
  }

  /// The sequence of one call.
  public static final class Named implements CallState {
    private final Sequence sequence;
    private final SequenceAccess.Handle handle;

    public Named(CallSite site) {
      sequence = sequence(requireNonNull(site.constants().getFirst()));
      handle = site.sequences().new Handle(sequence);
    }
  }

  @SqlFunction(
      value = "nextval(text) -> bigint",
      volatility = VOLATILE,
      doc = "The next value of the named sequence. A rollback does not give it back.")
  public static long next(Named named, Bytes definition) {
    return named.handle.next();
  }

  @SqlFunction(
      value = "currval(text) -> bigint",
      volatility = VOLATILE,
      doc = "The value that this session last got from the named sequence.")
  public static long current(Named named, Bytes definition) {
    Long value = named.handle.current();
    if (value == null) {
      throw SqlError.of(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
          "currval of sequence \"%s\" is not yet defined in this session",
          named.sequence.name().name());
    }
    return value;
  }

  @SqlFunction(
      value = "lastval() -> bigint",
      volatility = VOLATILE,
      doc = "`currval` of the sequence of this session's last `nextval`.")
  public static long last(CallSite site) {
    SequenceValues known = site.sequences().known();
    if (known.lastId() == null) {
      throw SqlError.of(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "lastval is not yet defined in this session");
    }
    return requireNonNull(known.latest().get(known.lastId()));
  }

  @SqlFunction(
      value = "setval(text, bigint) -> bigint",
      volatility = VOLATILE,
      doc = "Makes the named sequence go on after a value.")
  public static long setCalled(Named named, Bytes definition, long value) {
    return set(named, definition, value, true);
  }

  @SqlFunction(
      value = "setval(text, bigint, boolean) -> bigint",
      volatility = VOLATILE,
      doc = "With false, makes the value itself the next.")
  public static long set(Named named, Bytes definition, long value, boolean isCalled) {
    Sequence sequence = named.sequence;
    if (value < sequence.min() || value > sequence.max()) {
      throw SqlError.of(
          SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
          "setval: value %d is out of bounds for sequence \"%s\" (%d..%d)",
          value,
          sequence.name().name(),
          sequence.min(),
          sequence.max());
    }
    named.handle.set(value, isCalled);
    return value;
  }
}
