package skein.engine.fragment;

import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/// Runs a property for a fixed series of seeds, and names the one that fails.
final class Seeds {
  private Seeds() {}

  static void forEach(int count, Consumer<Random> property) {
    for (int seed = 0; seed < count; seed++) {
      try {
        property.accept(new Random(new SplittableRandom(seed).nextLong()));
      } catch (AssertionError | RuntimeException failure) {
        throw new AssertionError("seed " + seed, failure);
      }
    }
  }
}
