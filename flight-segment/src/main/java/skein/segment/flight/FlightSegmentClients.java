package skein.segment.flight;

import io.grpc.ManagedChannel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.LocationSchemes;
import org.apache.arrow.flight.auth2.BearerCredentialWriter;
import org.apache.arrow.flight.grpc.CredentialCallOption;
import org.apache.arrow.flight.grpc.NettyClientBuilder;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;
import skein.cluster.Cluster;
import skein.cluster.ShardMap;
import skein.cluster.store.Loopback;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.segment.client.SegmentClient;
import skein.segment.client.SegmentClients;

/// Reaches segments in other processes, over one connection to each.
public final class FlightSegmentClients implements SegmentClients {
  /// Never closed: it holds nothing once the calls have ended, which gRPC does in its own time.
  private final BufferAllocator allocator = new RootAllocator();

  private final CallOption credentials;
  private final @Nullable Path trustedCertificates;
  private final ConcurrentMap<ShardMap.Segment, FlightSegmentClient> clients =
      new ConcurrentHashMap<>();

  /// @param trustedCertificates a PEM file, or null for the authorities that Java trusts
  public FlightSegmentClients(Cluster cluster, @Nullable Path trustedCertificates) {
    this.credentials = new CredentialCallOption(new BearerCredentialWriter(cluster.secret()));
    this.trustedCertificates = trustedCertificates;
  }

  @Override
  public SegmentClient of(ShardMap.Segment segment) {
    return clients.computeIfAbsent(
        segment, _ -> new FlightSegmentClient(segment, connect(segment), allocator, credentials));
  }

  private ManagedChannel connect(ShardMap.Segment segment) {
    if (segment.address() == null) {
      throw SqlError.of(
          SqlState.CANNOT_CONNECT_NOW, "segment %d has not started yet", segment.id());
    }
    URI address = URI.create(segment.address());
    boolean encrypted = LocationSchemes.GRPC_TLS.equals(address.getScheme());
    if (!encrypted && !Loopback.includes(address.getHost())) {
      throw SqlError.of(
          SqlState.CONNECTION_FAILURE,
          "segment %d at %s is not on this machine, and has no TLS",
          segment.id(),
          address);
    }
    var builder = new NettyClientBuilder(allocator, new Location(address));
    try {
      if (encrypted && trustedCertificates != null) {
        builder.trustedCertificates(
            new ByteArrayInputStream(Files.readAllBytes(trustedCertificates)));
      }
      return builder
          .build()
          .flowControlWindow(Wire.WINDOW_BYTES)
          .keepAliveTime(Wire.PING_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)
          .keepAliveTimeout(Wire.PING_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
          .build();
    } catch (IOException | IllegalArgumentException e) {
      throw SqlError.of(
              SqlState.IO_ERROR,
              "cannot read the trusted certificates in %s: %s",
              trustedCertificates,
              e)
          .causedBy(e);
    }
  }

  @Override
  public void close() {
    clients.values().forEach(FlightSegmentClient::close);
  }
}
