package skein.federation.csv;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import skein.core.catalog.Column;
import skein.core.plan.CsvOptions;
import skein.core.plan.PlanNode;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.engine.memory.MemoryBudget;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.text.ValueText;
import skein.engine.vector.Batch;

/// A COPY without the table: reads a file as all instances and workers would.
record Copy(
    List<Column> columns,
    CsvOptions options,
    int instances,
    int workers,
    long minStretchBytes,
    int batchRows) {
  /// @param options as in `header=true delimiter=;`
  static Copy of(List<SqlType> types, String options) {
    var named = new HashMap<String, String>();
    for (String option : Splitter.on(' ').omitEmptyStrings().split(options)) {
      named.put(
          option.substring(0, option.indexOf('=')), option.substring(option.indexOf('=') + 1));
    }
    List<String> forceNull = Stream.ofNullable(named.remove("force_null")).toList();
    List<String> forceNotNull = Stream.ofNullable(named.remove("force_not_null")).toList();
    List<Column> columns =
        IntStream.range(0, types.size())
            .mapToObj(
                index ->
                    new Column(
                        index, Character.toString('a' + index), types.get(index), false, null))
            .toList();
    return new Copy(
        columns,
        CsvOptions.of(named, forceNull, forceNotNull),
        1,
        1,
        1 << 20,
        Settings.MAX_BATCH_ROWS);
  }

  Copy into(Column... others) {
    return new Copy(List.of(others), options, instances, workers, minStretchBytes, batchRows);
  }

  Copy split(int instanceCount, int workerCount, int rowsPerBatch) {
    return new Copy(columns, options, instanceCount, workerCount, 1, rowsPerBatch);
  }

  QueryContext context(MemoryBudget budget) {
    return new QueryContext(
        new Settings("UTC", List.of(), 0, batchRows),
        0,
        workers,
        budget.openAccount(),
        new Cancellation());
  }

  BatchSource open(Path file, int instance, QueryContext context) {
    return new CsvSource(
        new PlanNode.CsvScan(file.toString(), options, columns),
        instance,
        instances,
        context,
        minStretchBytes);
  }

  /// The values as text, in the file's order.
  List<List<String>> rows(Path file) {
    var rows = new ArrayList<List<String>>();
    var budget = new MemoryBudget(1 << 30);
    for (int instance = 0; instance < instances; instance++) {
      try (BatchSource source = open(file, instance, context(budget))) {
        BatchSource.Reader reader = source.open();
        for (Batch batch; (batch = reader.next()) != null; ) {
          assertThat(batch.rowCount()).isBetween(1, batchRows);
          for (int row = 0; row < batch.rowCount(); row++) {
            rows.add(format(batch.row(row)));
          }
        }
      }
    }
    assertThat(budget.usedBytes()).isZero();
    return rows;
  }

  private List<String> format(List<Datum> row) {
    var texts = new ArrayList<String>();
    for (Datum value : row) {
      texts.add(
          value == null
              ? null
              : ValueText.format(columns.get(texts.size()).type(), value, ZoneOffset.UTC));
    }
    return texts;
  }
}
