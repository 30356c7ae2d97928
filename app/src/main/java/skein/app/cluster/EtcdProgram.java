package skein.app.cluster;

import com.google.common.base.Splitter;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// How to run the etcd of a local cluster.
final class EtcdProgram {
  /// A lone member has no peers. A socket in its private directory keeps that port, which has no
  /// passwords, off the network.
  private static final String PEER_URL = "unix://peer:0";

  private EtcdProgram() {}

  static URI endpoint(Member etcd) {
    return URI.create("http://" + LocalCluster.HOST + ":" + etcd.port());
  }

  static Path find() {
    return Splitter.on(File.pathSeparatorChar)
        .splitToStream(Objects.toString(System.getenv("PATH"), ""))
        .map(directory -> Path.of(directory, "etcd").toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseThrow(
            () ->
                SqlError.of(
                        SqlState.UNDEFINED_FILE, "a cluster needs etcd, which is not on the PATH")
                    .hint(
                        "Install it with \"apt-get install etcd-server\" or \"brew install etcd\"."
                            + " \"skein start\" needs no etcd."));
  }

  static ProcessBuilder command(Member etcd) {
    var command =
        new ProcessBuilder(
            find().toString(),
            "--data-dir",
            etcd.directory().toString(),
            "--name=skein",
            "--logger=zap",
            "--enable-grpc-gateway=false",
            "--listen-client-urls=" + endpoint(etcd),
            "--advertise-client-urls=" + endpoint(etcd),
            "--listen-peer-urls=" + PEER_URL,
            "--initial-advertise-peer-urls=" + PEER_URL,
            "--initial-cluster=skein=" + PEER_URL);
    // etcd takes its options from these too, and refuses those that clash with its arguments.
    command.environment().keySet().removeIf(name -> name.matches("(ETCD|SKEIN)_.*"));
    if (System.getProperty("os.arch").equals("aarch64")) {
      command.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64"); // Needed before etcd 3.5.
    }
    return command;
  }
}
