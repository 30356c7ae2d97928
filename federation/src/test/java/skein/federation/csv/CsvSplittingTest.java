package skein.federation.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;

/// However a file is cut among instances, workers, buffers and batches, it has the same rows.
class CsvSplittingTest {
  private static final List<SqlType> TEXTS = Collections.nCopies(3, SqlType.TEXT);
  private static final List<String> PIECES =
      List.of(
          "\"",
          "\"\"",
          ",",
          "\n",
          "\r\n",
          "\r",
          "\\",
          " ",
          "x",
          "é",
          "1,2,3\n",
          "longer than a word");

  @TempDir Path directory;

  @Test
  void anyCutGivesTheRowsThatAnotherLibraryWrote() throws IOException {
    for (int seed = 0; seed < 150; seed++) {
      var random = new Random(seed);
      List<List<String>> rows = randomRows(random, 1 + random.nextInt(30));
      var text = new StringBuilder();
      String lineEnd = List.of("\n", "\r\n", "\r").get(seed % 3);
      try (var printer =
          new CSVPrinter(
              text, CSVFormat.POSTGRESQL_CSV.builder().setRecordSeparator(lineEnd).get())) {
        printer.printRecord("a", "b", "c");
        printer.printRecords(rows);
      }
      if (random.nextBoolean()) {
        text.setLength(text.length() - lineEnd.length());
      }
      assertRows(rows, text, "header=true skip_empty_rows=false", random, seed);
    }
  }

  @Test
  void anyCutFollowsABackslashEscape() throws IOException {
    for (int seed = 0; seed < 150; seed++) {
      var random = new Random(seed);
      List<List<String>> rows = randomRows(random, 1 + random.nextInt(30));
      assertRows(
          rows,
          withBackslashes(rows),
          "escape=\\ header=false skip_empty_rows=false",
          random,
          seed);
    }
  }

  @Test
  void quotesAndEscapesSpanBuffers() throws IOException {
    for (int seed = 0; seed < 6; seed++) {
      var random = new Random(seed);
      List<List<String>> rows = randomRows(random, 8000);
      rows.add(4000, List.of("x".repeat(seed), "\"\n".repeat(CsvFile.READ_BYTES), ""));
      assertRows(
          rows,
          withBackslashes(rows),
          "escape=\\ header=false skip_empty_rows=false",
          random,
          seed);
    }
  }

  @Test
  void anyBytesGiveTheSameRowsOrTheSameErrorUnderAnyCut() throws IOException {
    Copy whole = Copy.of(List.of(SqlType.TEXT, SqlType.TEXT), "skip_empty_rows=false");
    int loaded = 0;
    for (int seed = 0; seed < 400; seed++) {
      var random = new Random(seed);
      var text = new StringBuilder("p,q\n\"r\n\",s\n".repeat(4));
      for (int flaws = random.nextInt(3); flaws >= 0; flaws--) {
        text.insert(random.nextInt(text.length()), PIECES.get(random.nextInt(PIECES.size())));
      }
      Path file = Files.writeString(directory.resolve("flawed.csv"), text);
      Object expected = outcome(whole, file);
      assertThat(outcome(whole.split(3, 3, 2), file)).as("seed %d", seed).isEqualTo(expected);
      loaded += expected instanceof List ? 1 : 0;
    }
    assertThat(loaded).isBetween(40, 360);
  }

  @Test
  void eachReaderGetsOneContiguousStretch() throws IOException {
    Path file = numbers(10_000, -1);
    Copy copy = Copy.of(List.of(SqlType.BIGINT), "").split(1, 2, 100);
    try (BatchSource source = copy.open(file, 0, copy.context(new MemoryBudget(1 << 30)))) {
      assertThat(source.maxReaders()).isEqualTo(2);
      List<BatchSource.Reader> readers = List.of(source.open(), source.open());
      for (int batch = 0; batch < 50; batch++) {
        assertThat(readers.get(0).next().row(0)).containsExactly(Datum.of(100L * batch));
        assertThat(readers.get(1).next().row(0)).containsExactly(Datum.of(5000 + 100L * batch));
      }
    }
  }

  @Test
  void instancesWithDifferentNumbersOfWorkersShareTheFileExactly() throws IOException {
    Path file = numbers(1001, -1);
    int rowCount = 0;
    for (int instance = 0; instance < 3; instance++) {
      Copy copy = Copy.of(List.of(SqlType.BIGINT), "").split(3, 1 + 3 * instance, 1);
      try (BatchSource source =
          copy.open(file, instance, copy.context(new MemoryBudget(1 << 30)))) {
        BatchSource.Reader reader = source.open();
        for (Batch batch; (batch = reader.next()) != null; ) {
          assertThat(batch.row(0)).containsExactly(Datum.of(rowCount++));
        }
      }
    }
    assertThat(rowCount).isEqualTo(1001);
  }

  @Test
  void aLaterReaderReportsTheFirstBadRow() throws IOException {
    Path file = numbers(10_000, 4000);
    Copy copy = Copy.of(List.of(SqlType.BIGINT), "").split(1, 2, 100);
    try (BatchSource source = copy.open(file, 0, copy.context(new MemoryBudget(1 << 30)))) {
      source.open().next();
      assertThatThrownBy(source.open()::next).hasMessageContaining("line 4001, column a");
    }
  }

  @Test
  void stopsWhenTheFileChangesOrTheQueryIsCancelled() throws IOException {
    Path file = numbers(10, -1);
    Copy copy = Copy.of(List.of(SqlType.BIGINT), "");
    QueryContext context = copy.context(new MemoryBudget(1 << 30));
    try (BatchSource changed = copy.open(file, 0, context);
        BatchSource cancelled = copy.open(file, 0, context)) {
      BatchSource.Reader reader = changed.open();
      reader.next();
      Files.writeString(file, "7\n", StandardOpenOption.APPEND);
      assertThatThrownBy(reader::next).hasMessageContaining("changed while COPY was reading it");
      context.cancellation().cancel(SqlError.of(SqlState.QUERY_CANCELED, "stop"));
      assertThatThrownBy(cancelled.open()::next).hasMessage("[57014] stop");
    }
  }

  /// Rows of equal length, which are bad from `firstBad` on unless that is negative.
  private Path numbers(int count, int firstBad) throws IOException {
    return Files.write(
        directory.resolve("numbers.csv"),
        IntStream.range(0, count)
            .mapToObj(row -> firstBad >= 0 && row >= firstBad ? "wrong" : "%05d".formatted(row))
            .toList());
  }

  private static Object outcome(Copy copy, Path file) {
    try {
      return copy.rows(file);
    } catch (SqlError e) {
      return e.getMessage();
    }
  }

  private void assertRows(
      List<List<String>> rows, CharSequence text, String options, Random random, int seed)
      throws IOException {
    Path file = Files.writeString(directory.resolve("rows.csv"), text);
    Copy copy =
        Copy.of(TEXTS, options)
            .split(1 + random.nextInt(4), 1 + random.nextInt(6), 1 + random.nextInt(50));
    assertThat(copy.rows(file)).as("seed %d", seed).isEqualTo(rows);
  }

  private static String withBackslashes(List<List<String>> rows) {
    Function<String, String> field =
        value -> value == null ? "" : '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    return rows.stream()
        .map(row -> row.stream().map(field).collect(Collectors.joining(",", "", "\n")))
        .collect(Collectors.joining());
  }

  private static List<List<String>> randomRows(Random random, int count) {
    Supplier<String> value =
        () ->
            random.nextInt(8) == 0
                ? null
                : random
                    .ints(random.nextInt(5), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
    return Stream.generate(() -> Stream.generate(value).limit(TEXTS.size()).toList())
        .limit(count)
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
