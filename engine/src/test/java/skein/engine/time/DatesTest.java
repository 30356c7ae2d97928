package skein.engine.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatesTest {
  @Test
  void theCalendarIsTheJdks() {
    var random = new Random(3);
    LongStream.concat(
            LongStream.concat(
                LongStream.of(Dates.MIN, Dates.MAX), LongStream.range(10_000, 13_000)),
            random.longs(20_000, Dates.MIN, Dates.MAX))
        .forEach(
            date -> {
              LocalDate expected = LocalDate.ofEpochDay(date);
              int months = random.nextInt(-50, 50);

              assertThat(LocalDate.of((int) Dates.year(date), Dates.month(date), Dates.day(date)))
                  .isEqualTo(expected);
              assertThat(
                      Dates.of(
                          expected.getYear(), expected.getMonthValue(), expected.getDayOfMonth()))
                  .isEqualTo(date);
              assertThat(Dates.dayOfWeek(date)).isEqualTo(expected.getDayOfWeek().getValue());
              assertThat(Dates.isoWeek(date))
                  .isEqualTo(expected.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
              assertThat(Dates.isoYear(date)).isEqualTo(expected.get(IsoFields.WEEK_BASED_YEAR));
              assertThat(Dates.plusMonths(date, months))
                  .isEqualTo(expected.plusMonths(months).toEpochDay());
            });
  }

  @ParameterizedTest
  @CsvSource({
    "-7, -07:00",
    "5.5, +05:30",
    "UTC+3, -03:00",
    "+03:00, -03:00",
    "asia/tokyo, Asia/Tokyo",
    "utc, UTC",
    "CET, CET"
  })
  void aSettingNamesAZone(String setting, String id) {
    assertThat(TimeZones.parseSetting(setting).getId()).isEqualTo(id);
  }
}
