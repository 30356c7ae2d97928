package skein.core.value;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A view of the bytes from `start` up to `end`, which nobody changes. Views are equal, and
/// ordered, by their unsigned content, which for UTF-8 is the order of code points.
public record Bytes(byte[] data, int start, int end) implements Datum, Comparable<Bytes> {
  public static final Bytes EMPTY = of(new byte[0]);

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Bytes of(byte[] data) {
    return new Bytes(data, 0, data.length);
  }

  public static Bytes of(String text) {
    return of(text.getBytes(StandardCharsets.UTF_8));
  }

  public int length() {
    return end - start;
  }

  public byte at(int index) {
    return data[start + index];
  }

  /// The part from `from` up to `to`, both counted from the start of this view.
  public Bytes slice(int from, int to) {
    return new Bytes(data, start + from, start + to);
  }

  @JsonValue
  public byte[] toArray() {
    return Arrays.copyOfRange(data, start, end);
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(data, start, end, other.data, other.start, other.end);
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Bytes other
        && Arrays.equals(data, start, end, other.data, other.start, other.end);
  }

  @Override
  public int hashCode() {
    return ByteBuffer.wrap(data, start, length()).hashCode();
  }

  /// The bytes decoded as UTF-8.
  @Override
  public String toString() {
    return new String(data, start, length(), StandardCharsets.UTF_8);
  }
}
