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
import skein.engine.vector.Vector;

/// Reads a tape a page at a time, and appends the values of a window's calls.
final class WindowPass implements BatchSource {
  /// @param calls the positions of its calls among the window's
  private record Part(WindowFunction function, List<Integer> calls) {}

  private final Tape tape;
  private final Tape.Cursor cursor;
  private final Place place;
  private final List<Part> parts = new ArrayList<>();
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
      if (call.kind() == WindowCall.Kind.AGGREGATE) {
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

  private Batch nextPage() {
    tape.forgetBefore(place.partitionStart());
    var _ = cursor.seek(place.row() + 1);
    int rowCount = cursor.page().rowCount();
    parts.forEach(part -> part.function().startPage(rowCount));
    for (int index = 0; index < rowCount; index++) {
      place.advance();
      for (Part part : parts) {
        part.function().compute(place, index);
      }
    }
    var columns = new Vector[width];
    for (int column = 0; column < inputWidth; column++) {
      columns[column] = cursor.page().column(column);
    }
    for (Part part : parts) {
      Iterator<Vector> results = part.function().results(rowCount).iterator();
      part.calls().forEach(call -> columns[inputWidth + call] = results.next());
    }
    return new Batch(rowCount, Arrays.asList(columns));
  }
}
