package skein.app.command;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import skein.app.cluster.LocalCluster;
import skein.cluster.store.EtcdMetaStore;
import skein.cluster.store.EtcdOptions;
import skein.cluster.store.MetaStore;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

final class EtcdOption {
  @Option(
      names = "--etcd",
      paramLabel = "URL",
      split = ",",
      required = true,
      description = "etcd's endpoints. The password is read from SKEIN_ETCD_PASSWORD.")
  private @Nullable List<URI> endpoints;

  @Option(names = "--etcd-user", paramLabel = "NAME", description = "Skein's user in etcd.")
  private String user = LocalCluster.ETCD_USER;

  MetaStore connect(@Nullable Path trustedCertificates) {
    String password = System.getenv(LocalCluster.ETCD_PASSWORD_VARIABLE);
    if (password == null) {
      throw SqlError.of(
          SqlState.INVALID_PASSWORD,
          "set %s to the password of etcd's user \"%s\"",
          LocalCluster.ETCD_PASSWORD_VARIABLE,
          user);
    }
    return EtcdMetaStore.connect(
        new EtcdOptions(requireNonNull(endpoints), user, password, trustedCertificates));
  }
}
