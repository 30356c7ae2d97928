package skein.engine.collect;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import skein.core.plan.AggregateCall;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.TextBuilder;
import skein.engine.pipeline.QueryContext;

/// Computes an aggregate from all its rows. One thread uses it, for one group after another.
public interface Collector {
  static Collector of(AggregateCall call, QueryContext context) {
    TypeKind kind = call.arguments().getFirst().type().kind();
    return switch (call.kind()) {
      case STRING_AGG -> Collector::join;
      case ARRAY_AGG -> NestedCollectors::array;
      case JSON_AGG -> NestedCollectors.jsonArray(call, context.settings().zone());
      case JSON_OBJECT_AGG -> NestedCollectors.jsonObject(call, context.settings().zone());
      case PERCENTILE_CONT -> new Percentile(kind, true);
      case PERCENTILE_DISC -> new Percentile(kind, false);
      case MODE -> new Mode(kind);
      default -> throw new IllegalArgumentException(call.kind() + " collects nothing");
    };
  }

  /// @param rows at least one; the columns are the call's arguments
  @Nullable Datum collect(GroupRows rows);

  /// Whether the result is made of all that is read, which is then charged to the query.
  default boolean keepsValues() {
    return true;
  }

  private static Datum join(GroupRows rows) {
    var text = new TextBuilder(0);
    for (long position = 0; position < rows.size(); position++) {
      if (position > 0 && rows.get(1, position) instanceof Bytes delimiter) {
        text.append(delimiter);
      }
      text.append((Bytes) requireNonNull(rows.get(0, position)));
    }
    return text.build();
  }
}
