package skein.engine.collect;

import java.time.ZoneId;
import skein.core.plan.AggregateCall;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.core.value.JsonType;
import skein.core.value.ListBuilder;
import skein.engine.function.JsonBuilders;
import skein.engine.json.JsonForm;
import skein.engine.json.Spacing;

/// The aggregates that make arrays and JSON.
final class NestedCollectors {
  private NestedCollectors() {}

  static Datum array(GroupRows rows) {
    ListBuilder.checkSize(rows.size());
    var elements = new ListBuilder();
    for (long position = 0; position < rows.size(); position++) {
      elements.add(rows.get(0, position));
    }
    return elements.build();
  }

  static Collector jsonArray(AggregateCall call, ZoneId zone) {
    var converter = new JsonBuilders.Converter(JsonForm.of(call.type()), zone);
    SqlType type = call.arguments().getFirst().type();
    Spacing spacing = type.kind().isArray() ? Spacing.AGGREGATED_LINES : Spacing.AGGREGATED;
    return rows -> {
      var elements = new ListBuilder();
      for (long position = 0; position < rows.size(); position++) {
        elements.add(converter.value(type, rows.get(0, position)));
      }
      return converter.form().container(JsonType.ARRAY, elements, spacing);
    };
  }

  static Collector jsonObject(AggregateCall call, ZoneId zone) {
    var converter = new JsonBuilders.Converter(JsonForm.of(call.type()), zone);
    SqlType keyType = call.arguments().get(0).type();
    SqlType valueType = call.arguments().get(1).type();
    return rows -> {
      var pairs = new ListBuilder();
      for (long position = 0; position < rows.size(); position++) {
        pairs.add(converter.key(keyType, rows.get(0, position)));
        pairs.add(converter.value(valueType, rows.get(1, position)));
      }
      return converter.form().container(JsonType.OBJECT, pairs, Spacing.AGGREGATED);
    };
  }
}
