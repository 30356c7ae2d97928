package skein.engine.kernel;

import java.util.Arrays;
import skein.core.value.Bytes;

/// The comparisons that kernels call. Those on longs give 0 or 1, so that conditions can be
/// combined and counted without a branch.
final class Comparisons {
  private Comparisons() {}

  static int equal(long left, long right) {
    return left == right ? 1 : 0;
  }

  /// Texts that differ mostly do so in length or at an end, which saves the call.
  static boolean equal(Bytes left, Bytes right) {
    int length = left.length();
    return length == right.length()
        && (length == 0
            || (left.at(0) == right.at(0)
                && left.at(length - 1) == right.at(length - 1)
                && (length <= 2
                    || Arrays.equals(
                        left.data(),
                        left.start(),
                        left.end(),
                        right.data(),
                        right.start(),
                        right.end()))));
  }

  static int less(long left, long right) {
    return left < right ? 1 : 0;
  }
}
