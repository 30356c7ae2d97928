package skein.engine.summary;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.core.value.ValueOrder;
import skein.engine.vector.Batch;
import skein.engine.vector.BytesVector;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;

/// For each group, the value at its least or its greatest key. Keys are kept as [ValueOrder#key]
/// gives them, so states compare without their type.
public final class Picks implements Summaries {
  /// In a state, text follows its length. These stand in the length's place for other values.
  private static final int NULL = -1;

  private static final int INTEGER = -2;

  private final TypeKind keyKind;
  private final boolean wantsGreatest;
  private final Cells keys = new Cells();
  private final Cells values = new Cells();

  Picks(TypeKind keyKind, boolean wantsGreatest) {
    this.keyKind = keyKind;
    this.wantsGreatest = wantsGreatest;
  }

  public static @Nullable Datum value(Bytes state) {
    return read(ByteBuffer.wrap(state.data(), state.start(), state.length()));
  }

  @Override
  public void grow(int capacity) {
    keys.grow(capacity);
    values.grow(capacity);
  }

  @Override
  public void clear(int count) {
    keys.clear(count);
    values.clear(count);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    Vector given = arguments.column(0);
    Vector column = arguments.column(1);
    long[] plainKeys =
        column instanceof FixedVector fixed && fixed.highs() == null && ValueOrder.isByBits(keyKind)
            ? fixed.values()
            : null;
    for (int row = 0; row < arguments.rowCount(); row++) {
      int group = groups[row];
      if (!column.isNull(row)
          && (plainKeys != null
              ? takeKey(group, plainKeys[row])
              : takeKey(group, key(column, row)))) {
        values.set(group, given, row);
      }
    }
  }

  private Datum key(Vector column, int row) {
    return switch (column) {
      case BytesVector text -> text.bytes(row);
      case FixedVector fixed -> ValueOrder.key(keyKind, fixed.wide(row));
    };
  }

  /// Makes `key` the group's if it beats that.
  private boolean takeKey(int group, long key) {
    if (!keys.isLong(group)) {
      return takeKey(group, Datum.of(key));
    }
    boolean wins = wantsGreatest ? key > keys.getLong(group) : key < keys.getLong(group);
    if (wins) {
      keys.setLong(group, key);
    }
    return wins;
  }

  private boolean takeKey(int group, Datum key) {
    Datum held = keys.get(group);
    boolean wins =
        held == null
            || ValueOrder.compare(TypeKind.NUMERIC, key, held) * (wantsGreatest ? 1 : -1) > 0;
    if (wins) {
      keys.set(group, key);
    }
    return wins;
  }

  @Override
  public void merge(Summaries other, int from, int to) {
    var source = (Picks) other;
    Datum key = source.keys.get(from);
    if (key != null && takeKey(to, key)) {
      values.set(to, source.values.get(from));
    }
  }

  @Override
  public void merge(Bytes state, int to) {
    var input = ByteBuffer.wrap(state.data(), state.start(), state.length());
    Datum value = read(input);
    if (takeKey(to, requireNonNull(read(input)))) {
      values.set(to, value);
    }
  }

  @Override
  public @Nullable Bytes state(int group) {
    Datum key = keys.get(group);
    if (key == null) {
      return null;
    }
    Datum value = values.get(group);
    var output = ByteBuffer.allocate(mostBytes(value) + mostBytes(key));
    write(output, value);
    write(output, key);
    return new Bytes(output.array(), 0, output.position());
  }

  private static int mostBytes(@Nullable Datum value) {
    return Integer.BYTES + (value instanceof Bytes bytes ? bytes.length() : 2 * Long.BYTES);
  }

  private static void write(ByteBuffer output, @Nullable Datum value) {
    switch (value) {
      case null -> output.putInt(NULL);
      case Int128(long high, long low) -> output.putInt(INTEGER).putLong(high).putLong(low);
      case Bytes bytes ->
          output.putInt(bytes.length()).put(bytes.data(), bytes.start(), bytes.length());
    }
  }

  private static @Nullable Datum read(ByteBuffer input) {
    int length = input.getInt();
    if (length < 0) {
      return length == NULL ? null : new Int128(input.getLong(), input.getLong());
    }
    int start = input.position();
    input.position(start + length);
    return new Bytes(
        input.array(), input.arrayOffset() + start, input.arrayOffset() + start + length);
  }

  @Override
  public long sizeBytes() {
    return keys.sizeBytes() + values.sizeBytes();
  }
}
