package skein.engine.window;

import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import skein.core.plan.PlanNode;
import skein.core.plan.WindowCall;
import skein.engine.pipeline.BatchSource;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.Rows;
import skein.engine.vector.Vector;

/// Reads a tape a page at a time, and appends the values of a window's calls.
final class WindowPass implements BatchSource {
  /// @param calls the positions of its calls among the window's
  private record Part(WindowFunction function, List<Integer> calls) {}

  private final Tape tape;
  private final Tape.Cursor cursor;
  private final Place place;
  private final List<Part> parts = new ArrayList<>();
  private final BatchBuffer buffer = new BatchBuffer();
  private final int inputWidth;
  private final int width;

  WindowPass(Tape tape, PlanNode.Window plan, QueryContext context) {
    this.tape = tape;
    this.cursor = tape.cursor();
    this.place = new Place(tape);
    this.inputWidth = plan.input().types().size();
    this.width = inputWidth + plan.calls().size();
    var aggregates = new LinkedHashMap<WindowCall.Frame, List<Integer>>();
    for (int position = 0; position < plan.calls().size(); position++) {
      WindowCall call = plan.calls().get(position);
      if (call.aggregate() != null && call.aggregate().collects()) {
        parts.add(new Part(new FrameCollector(call, tape, plan, context), List.of(position)));
      } else if (call.kind() == WindowCall.Kind.AGGREGATE) {
        aggregates.computeIfAbsent(call.frame(), _ -> new ArrayList<>()).add(position);
      } else {
        parts.add(new Part(new PositionalFunction(call, tape, plan), List.of(position)));
      }
    }
    for (List<Integer> positions : aggregates.values()) {
      List<WindowCall> calls = positions.stream().map(plan.calls()::get).toList();
      parts.add(new Part(new FrameAggregates(calls, tape, plan, context), positions));
    }
  }

  @Override
  public int maxReaders() {
    return 1;
  }

  @Override
  public Reader open() {
    return () -> tape.has(place.row() + 1) ? nextPage() : null;
  }

  @Override
  public void close() {
    parts.forEach(part -> part.function().release());
  }

  private Batch nextPage() {
    tape.forgetBefore(place.partitionStart());
    int first = cursor.seek(place.row() + 1);
    int rest = cursor.page().rowCount() - first;
    parts.forEach(part -> part.function().startPage(rest));
    int rowCount = 0;
    for (boolean isFull = false; rowCount < rest && !isFull; rowCount++) {
      place.advance();
      for (Part part : parts) {
        part.function().compute(place, rowCount);
        isFull |= part.function().isFull();
      }
    }
    Batch rows = buffer.pick(cursor.page(), Rows.range(first, rowCount));
    var columns = new Vector[width];
    for (int column = 0; column < inputWidth; column++) {
      columns[column] = rows.column(column);
    }
    for (Part part : parts) {
      Iterator<Vector> results = part.function().results(rowCount).iterator();
      for (int call : part.calls()) {
        columns[inputWidth + call] = results.next();
      }
    }
    return new Batch(rowCount, Arrays.asList(columns));
  }
}
