package skein.integration.harness;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.nio2blob.FilesystemNio2BlobStore;

/// An S3 service on loopback with one bucket, whose objects are files.
public final class LocalS3 implements AutoCloseable {
  private static final String BUCKET = "cold";
  private static final String ACCESS_KEY = "local";

  private final String secretKey = UUID.randomUUID().toString();
  private final S3Proxy proxy;

  public LocalS3(Path directory) throws Exception {
    Files.createDirectories(directory.resolve(BUCKET));
    proxy =
        S3Proxy.builder()
            .blobStore(new FilesystemNio2BlobStore(directory.toString()))
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, ACCESS_KEY, secretKey)
            .build();
    proxy.start();
  }

  public String secretKey() {
    return secretKey;
  }

  /// The statement that makes a tablespace in the bucket.
  public String createTablespace(String name) {
    return """
        CREATE TABLESPACE %s LOCATION 's3://%s/skein' WITH (endpoint = 'http://127.0.0.1:%d',
          region = 'us-east-1', access_key = '%s', secret_key = '%s')\
        """
        .formatted(name, BUCKET, proxy.getPort(), ACCESS_KEY, secretKey);
  }

  @Override
  public void close() throws Exception {
    proxy.stop();
  }
}
