package skein.coordinator.flight;

import com.google.protobuf.Message;
import java.util.function.Consumer;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.Criteria;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightProducer;
import org.apache.arrow.flight.FlightProducer.CallContext;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.flight.FlightProducer.StreamListener;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.SchemaResult;
import org.apache.arrow.flight.Ticket;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// Passes calls on to a producer, refuses them until there is one, and gives whatever the producer
/// throws a Flight status.
final class Gate implements FlightProducer {
  private volatile @Nullable Producer producer;

  void open(Producer ready) {
    producer = ready;
  }

  boolean isInstant(Message request) {
    Producer ready = producer;
    return ready != null && ready.isInstant(Caller.current().session(), request);
  }

  @Override
  public FlightInfo getFlightInfo(CallContext context, FlightDescriptor descriptor) {
    return FlightErrors.translating(() -> producer().getFlightInfo(context, descriptor));
  }

  @Override
  public SchemaResult getSchema(CallContext context, FlightDescriptor descriptor) {
    return FlightErrors.translating(() -> producer().getSchema(context, descriptor));
  }

  @Override
  public void getStream(CallContext context, Ticket ticket, ServerStreamListener listener) {
    reporting(listener::error, () -> producer().getStream(context, ticket, listener));
  }

  @Override
  public void listFlights(
      CallContext context, Criteria criteria, StreamListener<FlightInfo> listener) {
    reporting(listener::onError, () -> producer().listFlights(context, criteria, listener));
  }

  @Override
  public Runnable acceptPut(
      CallContext context, FlightStream stream, StreamListener<PutResult> replies) {
    return () ->
        reporting(replies::onError, () -> producer().acceptPut(context, stream, replies).run());
  }

  @Override
  public void doAction(CallContext context, Action action, StreamListener<Result> listener) {
    reporting(listener::onError, () -> producer().doAction(context, action, listener));
  }

  @Override
  public void listActions(CallContext context, StreamListener<ActionType> listener) {
    reporting(listener::onError, () -> producer().listActions(context, listener));
  }

  private FlightProducer producer() {
    FlightProducer ready = producer;
    if (ready == null) {
      throw SqlError.of(SqlState.CANNOT_CONNECT_NOW, "the coordinator is starting up");
    }
    return ready;
  }

  private static void reporting(Consumer<Throwable> client, Runnable call) {
    try {
      call.run();
    } catch (RuntimeException | Error failure) {
      client.accept(FlightErrors.translate(failure));
    }
  }
}
