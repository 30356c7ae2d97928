package skein.engine.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.JsonType;
import skein.core.value.Jsonb;
import skein.core.value.ListBuilder;
import skein.core.value.PackedList;
import skein.core.value.ValueOrder;
import skein.engine.jsonpath.JsonPath;
import skein.engine.text.RandomValues;
import skein.engine.text.ValueText;

/// Properties of the encodings of arrays and jsonb, and of their parsers.
class NestedValuesTest {
  private static final String NOISE = "{}[]\",:\\ e-.01nu*?@$()é";

  private final Random random = new Random(11);

  @Test
  void listsOfEveryWidthGiveBackTheirEntries() {
    for (int size : new int[] {0, 1, 13, 127, 128, 255, 256, 5000, 70_000}) {
      for (SqlType type :
          List.of(SqlType.BOOLEAN, SqlType.NUMERIC, SqlType.INTERVAL, SqlType.BYTEA)) {
        List<Datum> values =
            Stream.generate(() -> random.nextInt(9) == 0 ? null : RandomValues.next(type, random))
                .limit(size)
                .toList();
        assertThat(PackedList.of(ListBuilder.of(values)).values(type.kind())).isEqualTo(values);
      }
    }
  }

  @Test
  void arraysAreOrderedByTheirElements() {
    for (TypeKind kind : TypeKind.SCALARS) {
      List<Datum> few =
          Stream.generate(() -> RandomValues.next(SqlType.of(kind), random)).limit(6).toList();
      Comparator<Datum> elements =
          Comparator.nullsLast((left, right) -> ValueOrder.compare(kind, left, right));
      Supplier<Datum[]> arrays =
          () ->
              random
                  .ints(random.nextInt(4), 0, 7)
                  .mapToObj(index -> index == 6 ? null : few.get(index))
                  .toArray(Datum[]::new);
      for (int round = 0; round < 500; round++) {
        Datum[] left = arrays.get();
        Datum[] right = arrays.get();
        Bytes one = ListBuilder.of(Arrays.asList(left));
        Bytes other = ListBuilder.of(Arrays.asList(right));
        int order =
            ValueOrder.key(kind.array(), one).compareTo(ValueOrder.key(kind.array(), other));
        assertThat(Integer.signum(ValueOrder.compare(kind.array(), one, other)))
            .isEqualTo(Integer.signum(order));
        assertThat(Integer.signum(order))
            .as("%s", kind)
            .isEqualTo(Integer.signum(Arrays.compare(left, right, elements)));
      }
    }
  }

  @Test
  void jsonbNumbersAreOrderedByValue() {
    Supplier<BigDecimal> numbers =
        () -> BigDecimal.valueOf(random.nextInt(-12, 13) * 5L, random.nextInt(-2, 4));
    for (int round = 0; round < 5000; round++) {
      BigDecimal left = numbers.get();
      BigDecimal right = numbers.get();
      assertThat(
              Integer.signum(ValueOrder.compare(TypeKind.JSONB, Jsonb.of(left), Jsonb.of(right))))
          .as("%s and %s", left, right)
          .isEqualTo(left.compareTo(right));
    }
  }

  @Test
  void bothFormsFindTheSameValues() {
    for (int round = 0; round < 2000; round++) {
      Bytes binary = RandomValues.jsonb(random, 4);
      Bytes padded =
          Bytes.of(
              "x "
                  + (round % 2 == 0 ? JsonPrinter.pretty(binary) : JsonPrinter.print(binary))
                  + " x");
      assertSame(padded.slice(1, padded.length() - 1), binary);
      assertThat(Containment.contains(binary, binary)).isTrue();
    }
  }

  private static void assertSame(Bytes text, Bytes binary) {
    JsonType type = Jsonb.type(binary);
    assertThat(JsonbParser.parse(text)).isEqualTo(binary);
    assertThat(TextForm.INSTANCE.type(text)).isEqualTo(type);
    if (type.isContainer()) {
      PackedList texts = TextForm.INSTANCE.children(text);
      PackedList children = Jsonb.children(binary);
      assertThat(texts.size()).isEqualTo(children.size());
      for (int index = 0; index < children.size(); index++) {
        if (type == JsonType.OBJECT && index % 2 == 0) {
          assertThat(Jsonb.member(binary, texts.bytes(index))).isEqualTo(children.bytes(index + 1));
        } else {
          assertSame(texts.bytes(index), children.bytes(index));
        }
      }
    }
  }

  @Test
  void damagedTextIsRefusedOrReadsAsAValue() {
    for (SqlType type :
        List.of(SqlType.JSON, SqlType.JSONB, SqlType.TEXT.array(), SqlType.INTEGER.array())) {
      for (int round = 0; round < 3000; round++) {
        String text =
            damaged(ValueText.format(type, RandomValues.next(type, random), ZoneOffset.UTC));
        Datum value = unlessRefused(() -> ValueText.parse(type, text, ZoneOffset.UTC));
        if (value != null) {
          assertThat(
                  ValueText.parse(
                      type, ValueText.format(type, value, ZoneOffset.UTC), ZoneOffset.UTC))
              .as(text)
              .isEqualTo(value);
        }
      }
    }
  }

  @Test
  void damagedPathsAreRefusedOrFindValues() {
    List<String> paths =
        List.of(
            "$.**{1 to last}.a[last - 1, 0].size()",
            "strict $[*] ? (@ > 1.5 && !(@.b starts with \"a\\n\"))",
            "-$.*.double() % 3");
    Bytes variables = Jsonb.container(JsonType.OBJECT, new ListBuilder());
    for (int round = 0; round < 6000; round++) {
      String path = damaged(paths.get(round % paths.size()));
      Bytes found =
          unlessRefused(
              () ->
                  Jsonb.container(
                      JsonType.ARRAY,
                      new JsonPath(path).query(RandomValues.jsonb(random, 3), variables, true)));
      if (found != null) {
        assertThat(JsonbParser.parse(JsonPrinter.print(found))).as(path).isEqualTo(found);
      }
    }
  }

  private String damaged(String text) {
    int at = random.nextInt(text.length());
    return text.substring(0, at)
        + NOISE.substring(random.nextInt(NOISE.length())).substring(0, random.nextInt(2))
        + text.substring(at + random.nextInt(2));
  }

  private static <T> T unlessRefused(Supplier<T> attempt) {
    try {
      return attempt.get();
    } catch (SqlError error) {
      assertThat(error.state()).isNotEqualTo(SqlState.INTERNAL_ERROR);
      return null;
    }
  }
}
