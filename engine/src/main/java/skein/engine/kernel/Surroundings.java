package skein.engine.kernel;

import java.time.ZoneId;
import skein.engine.function.SequenceAccess;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;

/// What a kernel needs of the query that runs it.
record Surroundings(
    ZoneId zone, long nowMicros, SequenceAccess sequences, Cancellation cancellation) {
  static Surroundings of(QueryContext context) {
    return new Surroundings(
        context.settings().zone(),
        context.nowMicros(),
        context.sequences(),
        context.cancellation());
  }
}
