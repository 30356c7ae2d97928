package skein.engine.text;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.value.Interval;

/// A template of `to_char`, `to_date` or `to_timestamp`, such as `FMDDth "of" Month YYYY`.
public final class DateTemplate {
  /// The patterns, longer ones before those that they begin with.
  enum Field {
    HH24(2),
    HH12(2),
    HH(2),
    MI(2),
    SSSSS(0),
    SSSS(0),
    SS(2),
    MS(3),
    US(6),
    FF1(1),
    FF2(2),
    FF3(3),
    FF4(4),
    FF5(5),
    FF6(6),
    AM(0),
    PM(0),
    DOTTED_AM("A.M."),
    DOTTED_PM("P.M."),
    YEAR_WITH_COMMA("Y,YYY"),
    YYYY(4),
    YYY(3),
    YY(2),
    Y(1),
    IYYY(4),
    IYY(3),
    IY(2),
    IDDD(3),
    ID(1),
    IW(2),
    I(1),
    BC(0),
    AD(0),
    DOTTED_BC("B.C."),
    DOTTED_AD("A.D."),
    MONTH(9),
    MON(0),
    MM(2),
    DAY(9),
    DY(0),
    DDD(3),
    DD(2),
    D(1),
    WW(2),
    W(1),
    CC(2),
    J(0),
    Q(1),
    RM(4),
    TZH(2),
    TZM(2),
    TZ(0),
    OF(0);

    /// The characters that a value is padded to.
    final int width;

    final String pattern;

    Field(int width) {
      this.width = width;
      this.pattern = name();
    }

    Field(String pattern) {
      this.width = 0;
      this.pattern = pattern;
    }

    /// Whether the digits follow the point of the seconds.
    boolean isFraction() {
      return this == MS || this == US || name().startsWith("FF");
    }
  }

  sealed interface Item {}

  record Literal(String text) implements Item {}

  /// @param spelling the pattern as written, whose case a name takes on
  /// @param suffix `th` or `TH` for an ordinal number, otherwise empty
  record Placeholder(Field field, String spelling, boolean isPadded, String suffix)
      implements Item {}

  private static final Pattern ITEM =
      Pattern.compile(
          "(?s)(?<prefix>(?i:FM|TM))?(?<field>"
              + Stream.of(Field.values())
                  .map(field -> field.pattern.replace(".", "\\."))
                  .map(pattern -> pattern + "|" + pattern.toLowerCase(Locale.ROOT))
                  .collect(Collectors.joining("|"))
                  .replace("MON|", "Month|Mon|MON|")
                  .replace("DY|", "Day|Dy|DY|")
              + ")(?<suffix>TH|th)?|\"(?<quoted>(?:[^\"\\\\]|\\\\.)*+)\"?|\\\\(?<quote>\")|(?<refused>(?i:FX))|.");
  private static final Map<String, Field> FIELDS =
      Maps.uniqueIndex(List.of(Field.values()), field -> field.pattern);

  private final List<Item> items = new ArrayList<>();

  public DateTemplate(String template) {
    Matcher item = ITEM.matcher(template);
    while (item.find()) {
      if (item.group("refused") != null) {
        throw SqlError.unsupported(
            "the date template pattern at \"" + template.substring(item.start()) + "\"");
      }
      String spelling = item.group("field");
      if (spelling != null) {
        Field field = requireNonNull(FIELDS.get(spelling.toUpperCase(Locale.ROOT)));
        items.add(
            new Placeholder(
                field,
                spelling,
                item.group("prefix") == null,
                Strings.nullToEmpty(item.group("suffix"))));
      } else if (item.group("quoted") != null) {
        items.add(new Literal(item.group("quoted").replaceAll("(?s)\\\\(.)", "$1")));
      } else {
        items.add(new Literal(item.group("quote") == null ? item.group() : "\""));
      }
    }
  }

  /// @param zone null for a timestamp without time zone
  public String format(long timestamp, @Nullable ZoneId zone) {
    return TemplateWriter.of(timestamp, zone).write(items);
  }

  public String format(Interval interval) {
    return TemplateWriter.of(interval).write(items);
  }

  public long parseDate(String text) {
    return new TemplateReader(items, text).date();
  }

  public long parseInstant(String text, ZoneId zone) {
    return new TemplateReader(items, text).instant(zone);
  }
}
