package skein.engine.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import skein.core.error.SqlError;
import skein.core.value.Bytes;

/// Compares the word-at-a-time code with the JDK's, on values that lie anywhere in their arrays.
class MatchingTest {
  private final Random random = new Random(2);

  @Test
  void searchFindsWhatIndexOfFinds() {
    for (int trial = 0; trial < 50_000; trial++) {
      String text = randomText("ab`", 40);
      String needle = randomText("ab`", trial % 2 == 0 ? 3 : 12);
      text = trial % 3 == 0 ? text + needle : text;
      Bytes view = embedded(text);
      int found = new ByteSearch(Bytes.of(needle)).find(view.data(), view.start(), view.end());

      assertThat(found < 0 ? -1 : found - view.start())
          .as("%s in %s", needle, text)
          .isEqualTo(text.indexOf(needle));
    }
  }

  @Test
  void likeMatchesAsTheEqualRegularExpression() {
    for (int trial = 0; trial < 50_000; trial++) {
      String text = randomText("aabé🙂", trial % 2 == 0 ? 4 : 24);
      String pattern = randomText("aabé%%%_", 7);
      Bytes view = embedded(text);

      assertThat(new LikePattern(Bytes.of(pattern)).matches(view.data(), view.start(), view.end()))
          .as("%s LIKE %s", text, pattern)
          .isEqualTo(text.matches(pattern.replace("_", ".").replaceAll("%+", ".*")));
    }
  }

  @Test
  void charactersAreCountedAndSkipped() {
    for (int trial = 0; trial < 20_000; trial++) {
      String text = randomText("aaaaaaaaaaaaé日🙂", 30);
      Bytes view = embedded(text);
      int length = text.codePointCount(0, text.length());
      int count = random.nextInt(length + 3);
      int kept = Math.min(count, length);

      assertThat(Utf8.length(view)).isEqualTo(length);
      assertThat(
              new Bytes(
                  view.data(), Utf8.skip(view.data(), view.start(), view.end(), count), view.end()))
          .hasToString(text.substring(text.offsetByCodePoints(0, kept)));
      assertThat(
              new Bytes(
                  view.data(),
                  view.start(),
                  Utf8.skipBack(view.data(), view.start(), view.end(), count)))
          .hasToString(text.substring(0, text.offsetByCodePoints(0, length - kept)));
    }
  }

  @Test
  void anyExpressionOrTemplateWorksOrIsRefusedWithASqlState() {
    int refused = 0;
    for (int trial = 0; trial < 5000; trial++) {
      String expression = randomText("a1,()[]{}^$*+?|\\:.wxu-", 8);
      String dateTemplate = randomText("YMDHIS24FTZ\"\\ -", 8);
      String numberTemplate = randomText("990.,SMIFPR\"", 8);
      String text = randomText("0123456789-+ .:", 12);
      List<Runnable> uses =
          List.of(
              () -> RegularExpressions.compile(expression, "").search(text).find(0),
              () -> SimilarPattern.toRegularExpression(expression, "\\"),
              () -> new DateTemplate(dateTemplate).format(random.nextLong() >> 8, ZoneOffset.UTC),
              () -> new DateTemplate(dateTemplate).parseInstant(text, ZoneOffset.UTC),
              () ->
                  new NumberTemplate(numberTemplate)
                      .format(BigDecimal.valueOf(random.nextInt(-999, 999), 1)),
              () -> new NumberTemplate(numberTemplate).parse(text));
      for (Runnable use : uses) {
        try {
          use.run();
        } catch (SqlError _) {
          refused++;
        }
      }
    }
    assertThat(refused).isBetween(1000, 20_000);
  }

  private String randomText(String alphabet, int maxLength) {
    int[] characters = alphabet.codePoints().toArray();
    return random
        .ints(random.nextInt(maxLength + 1), 0, characters.length)
        .mapToObj(index -> Character.toString(characters[index]))
        .collect(Collectors.joining());
  }

  private Bytes embedded(String text) {
    String before = randomText("ab", 3);
    Bytes all = Bytes.of(before + text + randomText("ab", random.nextBoolean() ? 0 : 24));
    return all.slice(before.length(), before.length() + Bytes.of(text).length());
  }
}
