package skein.segment.flight;

import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.memory.ArrowBuf;
import skein.core.error.SqlError;
import skein.core.json.Json;
import skein.engine.arrow.MotionBatches;
import skein.segment.motion.MotionChannel;

/// The receiving end of a motion between processes.
final class InboundStream {
  private InboundStream() {}

  /// Passes the stream's rows on until they end or are no longer wanted. A message with metadata
  /// holds the sender's failure. While `receiver` has no room nothing is read, which stops the
  /// sender.
  static void drain(FlightStream stream, MotionChannel receiver) {
    while (stream.next()) {
      ArrowBuf metadata = stream.getLatestMetadata();
      if (metadata != null) {
        var json = new byte[Math.toIntExact(metadata.readableBytes())];
        metadata.getBytes(0, json);
        throw SqlError.of(Json.read(json, SqlError.Report.class));
      }
      if (!receiver.send(MotionBatches.read(stream.getRoot()))) {
        return;
      }
    }
    receiver.end();
  }
}
