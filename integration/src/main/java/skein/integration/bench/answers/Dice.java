package skein.integration.bench.answers;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/// Seeded choices.
final class Dice {
  private final Random random;

  Dice(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  /// From 0 up to `bound`, excluded.
  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean chance(int percent) {
    return below(100) < percent;
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /// `text` with that chance, and otherwise nothing.
  String maybe(int percent, String text) {
    return chance(percent) ? text : "";
  }
}
