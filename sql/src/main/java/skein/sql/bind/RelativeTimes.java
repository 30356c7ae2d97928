package skein.sql.bind;

import java.util.List;
import java.util.Locale;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.sql.algebra.Rex;
import skein.sql.varying.Varying;

/// The literals `'now'`, `'today'`, `'tomorrow'` and `'yesterday'`. They become calls, so that a
/// cached plan does not keep an old value.
final class RelativeTimes {
  private static final String NOW = "now";
  private static final List<String> DAYS = List.of("yesterday", "today", "tomorrow");

  private RelativeTimes() {}

  /// Null unless `text` is such a word, and `type` one that it can have.
  static @Nullable RexNode read(Varying<String> text, SqlType type) {
    if (TypeCategory.of(type.kind()) != TypeCategory.DATETIME) {
      return null;
    }
    String word = text.map(RelativeTimes::word).value();
    if (word.equals(NOW)) {
      return Rex.cast(Rex.call("now()"), type);
    }
    if (word.isEmpty() || type.kind() == TypeKind.TIME) {
      return null;
    }
    RexNode days = Rex.constant(Datum.of(DAYS.indexOf(word) - 1L), SqlType.INTEGER);
    return Rex.cast(Rex.call("+(date,integer)", Rex.call("current_date()"), days), type);
  }

  /// Empty for any other text.
  private static String word(String text) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    return word.equals(NOW) || DAYS.contains(word) ? word : "";
  }
}
