package skein.integration.bench;

import io.trino.tpch.Distribution;
import io.trino.tpch.Distributions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/// Draws the substitution parameters of TPC-H's queries from the ranges of its specification.
final class TpchParameters {
  private static final Distributions WORDS = Distributions.getDefaultDistributions();

  /// The region of each nation, by their keys.
  private static final int[] REGION_OF_NATION = {
    0, 1, 1, 1, 4, 0, 3, 3, 2, 2, 4, 4, 2, 4, 0, 0, 0, 1, 2, 3, 4, 2, 3, 3, 1
  };

  private final BigDecimal scale;
  private final Random random;

  TpchParameters(BigDecimal scale, long seed) {
    this.scale = scale;
    random = new Random(seed);
  }

  /// New values for the parameters of a query.
  Map<String, ?> draw(int query) {
    return switch (query) {
      case 1 -> Map.of("delta", between(60, 120));
      case 2 -> Map.of("size", between(1, 50), "type", typeWords().getLast(), "region", region());
      case 3 ->
          Map.of(
              "segment", one(WORDS.getMarketSegments()),
              "date", LocalDate.of(1995, 3, between(1, 31)));
      case 4 -> Map.of("date", monthAfterJanuary1993(0, 57));
      case 5 -> Map.of("region", region(), "date", year());
      case 6 ->
          Map.of(
              "date", year(),
              "discount", BigDecimal.valueOf(between(2, 9), 2),
              "quantity", between(24, 25));
      case 7 -> pair("nation", WORDS.getNations());
      case 8 -> {
        int nation = random.nextInt(REGION_OF_NATION.length);
        yield Map.of(
            "nation", WORDS.getNations().getValue(nation),
            "region", WORDS.getRegions().getValue(REGION_OF_NATION[nation]),
            "type", one(WORDS.getPartTypes()));
      }
      case 9 -> Map.of("color", one(WORDS.getPartColors()));
      case 10 -> Map.of("date", monthAfterJanuary1993(1, 24));
      case 11 -> {
        BigDecimal fraction = new BigDecimal("0.0001").divide(scale, new MathContext(6));
        yield Map.of("nation", nation(), "fraction", fraction.toPlainString());
      }
      case 12 -> {
        var parameters = pair("mode", WORDS.getShipModes());
        parameters.put("date", year());
        yield parameters;
      }
      case 13 ->
          Map.of(
              "word1", one(List.of("special", "pending", "unusual", "express")),
              "word2", one(List.of("packages", "requests", "accounts", "deposits")));
      case 14 -> Map.of("date", monthAfterJanuary1993(0, 59));
      case 15 -> Map.of("date", monthAfterJanuary1993(0, 57));
      case 16 ->
          Map.of(
              "brand", brand(),
              "type", String.join(" ", typeWords().subList(0, 2)),
              "sizes", list(8, 1, 50, "%d"));
      case 17 -> Map.of("brand", brand(), "container", one(WORDS.getPartContainers()));
      case 18 -> Map.of("quantity", between(312, 315));
      case 19 ->
          Map.of(
              "brand1", brand(),
              "brand2", brand(),
              "brand3", brand(),
              "quantity1", between(1, 10),
              "quantity2", between(10, 20),
              "quantity3", between(20, 30));
      case 20 -> Map.of("color", one(WORDS.getPartColors()), "date", year(), "nation", nation());
      case 21 -> Map.of("nation", nation());
      case 22 -> Map.of("codes", list(7, 10, 34, "'%d'"));
      default -> throw new IllegalArgumentException("TPC-H has no query " + query);
    };
  }

  private int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  private String one(List<String> words) {
    return words.get(random.nextInt(words.size()));
  }

  private String one(Distribution words) {
    return one(words.getValues());
  }

  /// Two different words, as `name1` and `name2`.
  private Map<String, Object> pair(String name, Distribution words) {
    int[] chosen = random.ints(0, words.size()).distinct().limit(2).toArray();
    return new HashMap<>(
        Map.of(name + 1, words.getValue(chosen[0]), name + 2, words.getValue(chosen[1])));
  }

  private String list(int count, int low, int high, String format) {
    return random
        .ints(low, high + 1)
        .distinct()
        .limit(count)
        .mapToObj(value -> String.format(Locale.ROOT, format, value))
        .collect(Collectors.joining(", "));
  }

  private String nation() {
    return one(WORDS.getNations());
  }

  private String region() {
    return one(WORDS.getRegions());
  }

  private String brand() {
    return "Brand#" + between(1, 5) + between(1, 5);
  }

  private List<String> typeWords() {
    return List.of(one(WORDS.getPartTypes()).split(" ", -1));
  }

  private LocalDate year() {
    return LocalDate.of(between(1993, 1997), 1, 1);
  }

  private LocalDate monthAfterJanuary1993(int least, int most) {
    return LocalDate.of(1993, 1, 1).plusMonths(between(least, most));
  }
}
