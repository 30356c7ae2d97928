package skein.engine.loop;

import java.io.Reader;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import skein.core.plan.LoopKind;
import skein.core.plan.PlanNode;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.QueryContext;
import skein.engine.spill.Spool;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;

/// One run of a [PlanNode.Loop]. A round runs only when the rows of the one before have been read,
/// so a reader that has had enough ends even an endless recursion.
public final class Looping implements BatchSource {
  /// Runs the loop's body once.
  public interface Body {
    /// @param workingRows gives the rows of this round, as often as it is asked
    void run(Supplier<BatchSource> workingRows, BatchSink sink);
  }

  private final PlanNode.Loop plan;
  private final Body body;
  private final QueryContext context;
  private final Spool input;
  private final @Nullable SeenRows seen;

  /// The result of the latest round.
  private Spool latest;

  public Looping(PlanNode.Loop plan, Body body, QueryContext context) {
    this.plan = plan;
    this.body = body;
    this.context = context;
    this.input = new Spool(context);
    this.latest = input;
    this.seen = plan.kind() == LoopKind.UNION ? new SeenRows(plan.types(), context) : null;
  }

  /// Where the rows of the loop's input go, before any is read.
  public BatchSink input() {
    return input;
  }

  @Override
  public int maxReaders() {
    return 1;
  }

  @Override
  public Reader open() {
    return plan.kind() == LoopKind.EACH_ROW ? new EachRow() : new Recursion();
  }

  /// Replaces the latest result with what `producer` writes.
  private void advance(Consumer<BatchSink> producer) {
    Spool previous = latest;
    latest = new Spool(context);
    try {
      producer.accept(latest);
    } finally {
      if (plan.kind() != LoopKind.EACH_ROW || !previous.equals(input)) {
        previous.close();
      }
    }
  }

  @Override
  public void close() {
    input.close();
    latest.close();
    if (seen != null) {
      seen.close();
    }
  }

  private final class Recursion implements Reader {
    private Reader rows = unseenRows();

    @Override
    public @Nullable Batch next() {
      Batch batch = rows.next();
      if (batch != null || latest.isEmpty()) {
        return batch;
      }
      Spool working = latest;
      advance(sink -> body.run(working::source, sink));
      rows = unseenRows();
      return rows.next();
    }

    private Reader unseenRows() {
      if (seen != null) {
        Reader candidates = latest.source().open();
        advance(sink -> seen.admit(candidates, sink));
      }
      return latest.source().open();
    }
  }

  private final class EachRow implements Reader {
    private final Reader outerRows = input.source().open();
    private final BatchBuffer buffer = new BatchBuffer();
    private @Nullable Batch outer = outerRows.next();
    private int position;
    private Reader rows = () -> null;

    @Override
    public @Nullable Batch next() {
      Batch batch = rows.next();
      while (batch == null && outer != null) {
        List<Batch> row = List.of(buffer.pick(outer, Rows.range(position, 1)));
        advance(sink -> body.run(() -> BatchSource.of(row), sink));
        if (++position == outer.rowCount()) {
          outer = outerRows.next();
          position = 0;
        }
        rows = latest.source().open();
        batch = rows.next();
      }
      return batch;
    }
  }
}
