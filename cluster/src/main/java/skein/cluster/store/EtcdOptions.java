package skein.cluster.store;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How to reach etcd.
///
/// @param endpoints all `https`, or all `http` on this machine
/// @param trustedCertificates a PEM file, or null for the authorities that Java trusts
public record EtcdOptions(
    List<URI> endpoints, String user, String password, @Nullable Path trustedCertificates) {
  @Override
  public String toString() {
    return user + " at " + endpoints;
  }
}
