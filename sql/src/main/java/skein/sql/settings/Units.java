package skein.sql.settings;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The units in which a setting's amount is written.
enum Units {
  /// In milliseconds.
  TIME(
      ImmutableMap.of("d", 86_400_000L, "h", 3_600_000L, "min", 60_000L, "s", 1000L, "ms", 1L),
      "ms",
      "Give a whole number of ms, s, min, h or d, up to 24 days."),
  /// In bytes.
  MEMORY(
      ImmutableMap.of("TB", 1L << 40, "GB", 1L << 30, "MB", 1L << 20, "kB", 1L << 10, "B", 1L),
      "kB",
      "Give a whole number of B, kB, MB, GB or TB, below 2 TB.");

  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,13})\\s*([a-zA-Z]*)");

  /// The largest first.
  private final ImmutableMap<String, Long> sizes;

  private final String usual;
  private final String hint;

  Units(ImmutableMap<String, Long> sizes, String usual, String hint) {
    this.sizes = sizes;
    this.usual = usual;
    this.hint = hint;
  }

  String hint() {
    return hint;
  }

  /// Empty if the text is no amount, or one of more than 31 bits in the usual unit.
  OptionalLong parse(String text) {
    Matcher amount = AMOUNT.matcher(text.strip());
    Long size =
        amount.matches() ? sizes.get(amount.group(2).isEmpty() ? usual : amount.group(2)) : null;
    if (size == null) {
      return OptionalLong.empty();
    }
    long count = Long.parseLong(amount.group(1));
    long limit = Integer.MAX_VALUE * requireNonNull(sizes.get(usual));
    return count <= limit / size ? OptionalLong.of(count * size) : OptionalLong.empty();
  }

  String show(long amount) {
    return sizes.entrySet().stream()
        .filter(unit -> amount > 0 && amount % unit.getValue() == 0)
        .map(unit -> amount / unit.getValue() + unit.getKey())
        .findFirst()
        .orElse("0");
  }
}
