package skein.federation.location;

import java.net.URI;
import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointProvider;

/// Makes S3 clients that take nothing from the server's environment: the endpoint, the region and
/// the keys are the user's, and no proxy or profile can redirect them.
final class S3Clients {
  private static final int MAX_ATTEMPTS = 4;
  private static final int MAX_CONNECTIONS = 64;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(15);
  private static final Duration CALL_TIMEOUT = Duration.ofMinutes(2);

  private S3Clients() {}

  static S3Client create(S3Location location) {
    AwsCredentials keys = location.credentials();
    return S3Client.builder()
        .defaultsMode(DefaultsMode.STANDARD)
        .endpointOverride(endpoint(location))
        .dualstackEnabled(false)
        .fipsEnabled(false)
        .region(location.region())
        .forcePathStyle(location.pathStyle())
        .credentialsProvider(
            keys == null
                ? DefaultCredentialsProvider.builder().build()
                : StaticCredentialsProvider.create(keys))
        .httpClientBuilder(
            Apache5HttpClient.builder()
                .maxConnections(MAX_CONNECTIONS)
                .connectionTimeout(CONNECT_TIMEOUT)
                .socketTimeout(SILENCE_TIMEOUT)
                .proxyConfiguration(
                    ProxyConfiguration.builder()
                        .useSystemPropertyValues(false)
                        .useEnvironmentVariableValues(false)
                        .build()))
        .overrideConfiguration(
            client ->
                client
                    .defaultProfileFile(ProfileFile.aggregator().build())
                    .apiCallTimeout(CALL_TIMEOUT)
                    .retryStrategy(
                        AwsRetryStrategy.standardRetryStrategy().toBuilder()
                            .maxAttempts(MAX_ATTEMPTS)
                            .build()))
        .build();
  }

  /// Always given to the client, which would otherwise take one from the environment.
  static URI endpoint(S3Location location) {
    URI configured = location.endpoint();
    return configured != null
        ? configured
        : S3EndpointProvider.defaultProvider()
            .resolveEndpoint(request -> request.region(location.region()))
            .join()
            .endpointUrl()
            .toUri();
  }
}
