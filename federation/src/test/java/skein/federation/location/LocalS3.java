package skein.federation.location;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.nio2blob.FilesystemNio2BlobStore;
import skein.core.catalog.Tablespace;

/// S3Proxy on a loopback port, with one bucket in a directory.
final class LocalS3 implements AutoCloseable {
  static final String ACCESS_KEY = "test-access-key";
  static final String SECRET_KEY = "test-secret-key";

  private final S3Proxy proxy;

  LocalS3(Path directory) throws Exception {
    Files.createDirectories(directory.resolve("bucket"));
    proxy =
        S3Proxy.builder()
            .blobStore(new FilesystemNio2BlobStore(directory.toString()))
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, ACCESS_KEY, SECRET_KEY)
            .build();
    proxy.start();
  }

  Tablespace tablespace(String location) {
    return tablespace(location, proxy.getPort(), SECRET_KEY);
  }

  static Tablespace tablespace(String location, int port, String secretKey) {
    return new Tablespace(
        "cold",
        location,
        Map.of(
            "endpoint",
            "http://127.0.0.1:" + port,
            "access_key",
            ACCESS_KEY,
            "secret_key",
            secretKey));
  }

  int port() {
    return proxy.getPort();
  }

  @Override
  public void close() throws Exception {
    proxy.stop();
  }
}
