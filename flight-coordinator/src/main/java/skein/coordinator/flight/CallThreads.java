package skein.coordinator.flight;

import com.google.protobuf.Message;
import io.grpc.Context;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallExecutorSupplier;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.apache.arrow.flight.auth2.Auth2Constants;
import org.apache.arrow.flight.impl.FlightServiceGrpc;
import org.jspecify.annotations.Nullable;

/// Decides which thread serves a call. Left alone, gRPC wakes a thread for each of a call's events,
/// which costs more than a small statement does. Here the events stay on the network's thread, and
/// only work that may wait moves to another, once.
///
/// Flight itself moves the calls whose clients send a stream, and [Gets] moves DoGet.
final class CallThreads implements ServerCallExecutorSupplier, ServerInterceptor {
  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of(Auth2Constants.AUTHORIZATION_HEADER, Metadata.ASCII_STRING_MARSHALLER);
  private static final String DO_GET = FlightServiceGrpc.getDoGetMethod().getFullMethodName();

  private final Executor workers;
  private final Predicate<Message> isInstant;

  /// @param isInstant whether a request of the current caller is answered without any wait
  CallThreads(Executor workers, Predicate<Message> isInstant) {
    this.workers = workers;
    this.isInstant = isInstant;
  }

  /// Checking a password takes long on purpose, so only a call with a token starts in place.
  @Override
  public <Q, A> @Nullable Executor getExecutor(ServerCall<Q, A> call, Metadata headers) {
    String credentials = headers.get(AUTHORIZATION);
    return credentials != null && credentials.startsWith(Auth2Constants.BEARER_PREFIX)
        ? null
        : workers;
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    ServerCall.Listener<Q> service = next.startCall(call, headers);
    if (!call.getMethodDescriptor().getType().clientSendsOneMessage()
        || call.getMethodDescriptor().getFullMethodName().equals(DO_GET)) {
      return service;
    }
    return new SimpleForwardingServerCallListener<>(service) {
      private @Nullable Q received;

      @Override
      public void onMessage(Q request) {
        received = request;
        service.onMessage(request);
      }

      // gRPC runs the method here.
      @Override
      public void onHalfClose() {
        if (received instanceof Message request && isInstant.test(request)) {
          service.onHalfClose();
        } else {
          workers.execute(Context.current().wrap(service::onHalfClose));
        }
      }
    };
  }
}
