package skein.federation.location;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.regions.Region;

/// An `s3://` address with its options, checked. Errors repeat no value, which may be a secret.
///
/// @param prefix empty, or ends with a slash
/// @param endpoint null for Amazon's own in the region
/// @param credentials null if the user chose the SDK's default chain
record S3Location(
    String bucket,
    String prefix,
    @Nullable URI endpoint,
    Region region,
    boolean pathStyle,
    @Nullable AwsCredentials credentials) {
  static final String SCHEME = "s3://";

  /// S3 allows keys of 1,024 bytes; the rest is left for the names of objects.
  private static final int MAX_PREFIX_BYTES = 400;

  private static final Pattern ADDRESS =
      Pattern.compile(SCHEME + "([A-Za-z0-9][\\w.-]{1,253}[A-Za-z0-9])(?:/([^?\\p{Cntrl}]*))?");
  private static final List<String> OPTIONS =
      List.of(
          "endpoint",
          "region",
          "path_style",
          "access_key",
          "secret_key",
          "session_token",
          "credentials");

  static S3Location parse(String location, Map<String, String> options) {
    new TreeMap<>(options).forEach(S3Location::checkOption);
    Matcher address = ADDRESS.matcher(location);
    if (!address.matches()) {
      throw invalid("the S3 location is not valid")
          .hint(
              "Write 's3://bucket/prefix', with a bucket's name of at least 3 characters,"
                  + " and give the endpoint and the keys as options.");
    }
    URI endpoint = endpoint(options.get("endpoint"));
    return new S3Location(
        address.group(1),
        prefix(Objects.requireNonNullElse(address.group(2), "")),
        endpoint,
        region(options.get("region"), endpoint),
        pathStyle(options.get("path_style"), endpoint),
        credentials(options));
  }

  private static void checkOption(String name, String value) {
    if (!OPTIONS.contains(name)) {
      throw invalid("unrecognized option \"" + name + "\" for an S3 location")
          .hint("The options are %s.", String.join(", ", OPTIONS));
    }
    if (!value.matches("\\p{Graph}+")) {
      throw invalid("option \"" + name + "\" is empty or holds a blank or non-ASCII character");
    }
  }

  private static String prefix(String path) {
    String prefix = path.isEmpty() || path.endsWith("/") ? path : path + "/";
    if (Stream.of("//", "/./", "/../").anyMatch(("/" + prefix)::contains)) {
      throw invalid("the prefix of an S3 location must have no empty, \".\" or \"..\" name");
    }
    if (prefix.getBytes(StandardCharsets.UTF_8).length > MAX_PREFIX_BYTES) {
      throw invalid("the prefix of an S3 location is longer than " + MAX_PREFIX_BYTES + " bytes");
    }
    return prefix;
  }

  private static @Nullable URI endpoint(@Nullable String text) {
    if (text == null) {
      return null;
    }
    SqlError invalid =
        invalid("option \"endpoint\" is not a valid address")
            .hint("Write 'https://host' or 'http://host:port', with no user or password in it.");
    try {
      var uri = new URI(text);
      if (!text.matches("https?://[^@?#]+") || uri.getHost() == null || uri.getPort() > 65_535) {
        throw invalid;
      }
      return uri;
    } catch (URISyntaxException _) {
      throw invalid;
    }
  }

  private static Region region(@Nullable String name, @Nullable URI endpoint) {
    if (name == null && endpoint == null) {
      throw invalid("an S3 location needs the option \"region\" or \"endpoint\"")
          .hint("Give the bucket's region for Amazon S3, or the endpoint of another service.");
    }
    if (name != null && !name.matches("[A-Za-z0-9][A-Za-z0-9-]{0,62}")) {
      throw invalid("option \"region\" is not the name of a region, such as us-east-1");
    }
    return name == null ? Region.US_EAST_1 : Region.of(name);
  }

  private static boolean pathStyle(@Nullable String text, @Nullable URI endpoint) {
    return switch (text) {
      case null -> endpoint != null;
      case "true" -> true;
      case "false" -> false;
      default -> throw invalid("option \"path_style\" must be true or false");
    };
  }

  private static @Nullable AwsCredentials credentials(Map<String, String> options) {
    String accessKey = options.get("access_key");
    String secretKey = options.get("secret_key");
    String token = options.get("session_token");
    String source = options.get("credentials");
    if (source != null) {
      if (!source.equals("default_chain")) {
        throw invalid("option \"credentials\" must be 'default_chain'");
      }
      if (accessKey != null || secretKey != null || token != null) {
        throw invalid("option \"credentials\" cannot be combined with keys");
      }
      return null;
    }
    if (accessKey == null || secretKey == null) {
      throw invalid("an S3 location needs the options \"access_key\" and \"secret_key\"")
          .hint("To use the server's own AWS credentials, say credentials = 'default_chain'.");
    }
    return token == null
        ? AwsBasicCredentials.create(accessKey, secretKey)
        : AwsSessionCredentials.create(accessKey, secretKey, token);
  }

  private static SqlError invalid(String reason) {
    return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", reason);
  }

  @Override
  public String toString() {
    return SCHEME + bucket + "/" + prefix;
  }
}
