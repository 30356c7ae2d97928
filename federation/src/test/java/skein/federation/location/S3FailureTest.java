package skein.federation.location;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Failures that S3Proxy does not produce, from a server that answers as it is told.
class S3FailureTest {
  private final AtomicInteger requests = new AtomicInteger();
  private HttpServer server;
  private ObjectStore store;

  private void serve(HttpHandler handler) throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", handler);
    server.start();
    store =
        Locations.open(
            LocalS3.tablespace("s3://bucket", server.getAddress().getPort(), LocalS3.SECRET_KEY));
  }

  @AfterEach
  void stop() {
    store.close();
    server.stop(0);
  }

  @Test
  void triesAgainAfterAServerErrorAndAfterACutAnswer() throws IOException {
    serve(
        exchange -> {
          switch (requests.incrementAndGet()) {
            case 1 -> answer(exchange, 500, "", -1);
            case 2 -> answer(exchange, 206, "ab", 4);
            default -> answer(exchange, 206, "abcd", 4);
          }
        });
    assertThat(store.read("key", 0, 4)).asString().isEqualTo("abcd");
    assertThat(requests).hasValue(3);
  }

  @Test
  void givesUpAfterFourAttemptsAndRepeatsNoKey() throws IOException {
    String body =
        "<Error><Code>InternalError</Code><Message>" + LocalS3.ACCESS_KEY + "</Message></Error>";
    serve(
        exchange -> {
          requests.incrementAndGet();
          answer(exchange, 500, body, body.length());
        });
    assertThatThrownBy(() -> store.read("key", 0, 4))
        .hasMessage("[58030] could not read \"s3://bucket/key\": S3 answered 500 (InternalError)");
    assertThat(requests).hasValue(4);
  }

  @Test
  void namesAnEndpointThatHangsUp() throws IOException {
    serve(HttpExchange::close);
    assertThatThrownBy(() -> store.read("key", 0, 4))
        .hasMessageStartingWith("[58030]")
        .hasMessageContaining("127.0.0.1:" + server.getAddress().getPort());
  }

  @Test
  void followsNoRedirect() throws IOException {
    serve(
        exchange -> {
          requests.incrementAndGet();
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          answer(exchange, 307, "", -1);
        });
    assertThatThrownBy(() -> store.read("key", 0, 4)).hasMessageContaining("307");
    assertThat(requests).hasValue(1);
  }

  private static void answer(HttpExchange exchange, int status, String body, int length)
      throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, length);
      if (!body.isEmpty()) {
        exchange.getResponseBody().write(body.getBytes(UTF_8));
        exchange.getResponseBody().flush();
      }
    }
  }
}
