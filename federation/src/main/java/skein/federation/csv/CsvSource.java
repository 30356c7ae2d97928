package skein.federation.csv;

import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.plan.CsvOptions;
import skein.core.plan.PlanNode;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.federation.csv.StretchParser.BadRow;
import skein.federation.csv.Stretches.Stretch;

/// One instance's share of the rows of a CSV file. Each reader gets one contiguous stretch of it,
/// so that the row groups that it fills keep the file's order.
public final class CsvSource implements BatchSource {
  private static final long MIN_STRETCH_BYTES = 4 << 20;

  private final CsvOptions options;
  private final QueryContext context;
  private final CsvFile file;
  private final Layout layout;
  private final List<FieldParser> parsers;
  private final Stretches stretches;

  /// In the file's order.
  private final List<StretchParser> started = new CopyOnWriteArrayList<>();

  CsvSource(
      PlanNode.CsvScan scan,
      int instance,
      int instanceCount,
      QueryContext context,
      long minStretchBytes) {
    this.options = scan.options();
    this.context = context;
    this.file = CsvFile.open(scan.path(), options.encoding(), context.cancellation());
    this.layout = LayoutDetector.detect(file, options, scan.columns(), context.memory());
    ZoneId zone = context.settings().zone();
    this.parsers =
        scan.columns().stream().map(column -> new FieldParser(column, options, zone)).toList();
    this.stretches =
        new Stretches(file, layout, instance, instanceCount, context.workers(), minStretchBytes);
  }

  /// @param instance from 0; together the instances return each row once
  public static BatchSource open(
      PlanNode.CsvScan scan, int instance, int instanceCount, QueryContext context) {
    return new CsvSource(scan, instance, instanceCount, context, MIN_STRETCH_BYTES);
  }

  @Override
  public int maxReaders() {
    return Math.max(1, stretches.count());
  }

  @Override
  public Reader open() {
    return new StretchReader();
  }

  @Override
  public void close() {
    started.forEach(StretchParser::close);
  }

  private synchronized @Nullable StretchParser startNext() {
    Stretch stretch = stretches.take();
    if (stretch == null) {
      return null;
    }
    started.add(parserOf(stretch));
    return started.getLast();
  }

  private StretchParser parserOf(Stretch stretch) {
    return new StretchParser(file, layout, parsers, options, stretch, context);
  }

  /// The error of the first bad row of this share, or of the file's first rows. A later one may be
  /// only its consequence, as all are after a stray quote; and a fault of the whole file is best
  /// shown at its top, whichever reader finds it first.
  private SqlError firstError(StretchParser failed, BadRow found) {
    file.checkUnchanged();
    BadRow first = found;
    try {
      check(
          new Stretch(
              layout.firstRow(), Math.min(found.offset, layout.firstRow() + MIN_STRETCH_BYTES)));
      for (int earlier = 0; earlier < started.indexOf(failed); earlier++) {
        check(started.get(earlier).unchecked());
      }
    } catch (BadRow earlier) {
      first = earlier;
    }
    return file.locate(first.error, first.offset, layout.syntax().lineEnd(), first.column);
  }

  private void check(Stretch stretch) {
    try (StretchParser parser = parserOf(stretch)) {
      while (parser.next() != null) {
        context.cancellation().check();
      }
    }
  }

  private final class StretchReader implements Reader {
    private @Nullable StretchParser current;

    @Override
    public @Nullable Batch next() {
      while (current != null || (current = startNext()) != null) {
        StretchParser parser = current;
        try {
          Batch batch = parser.next();
          if (batch != null) {
            return batch;
          }
        } catch (BadRow e) {
          throw firstError(parser, e);
        }
        file.checkUnchanged();
        current = null;
      }
      return null;
    }
  }
}
