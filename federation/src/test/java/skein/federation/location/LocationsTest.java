package skein.federation.location;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import skein.core.catalog.Tablespace;

/// Locations and options are refused before anything is reached.
class LocationsTest {
  private static final String VALID = "endpoint=http://127.0.0.1:1 access_key=id secret_key=hidden";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /plain/path           |                                      | must start with s3:// or file:///
          file://relative       |                                      | must start with s3:// or file:///
          file:///a%zz          |                                      | not a valid path
          file:///a             | secret_key=hidden                    | takes no options
          s3://id:hidden@bucket | VALID                                | location is not valid
          s3://                 | VALID                                | location is not valid
          s3://bucket/a/../b    | VALID                                | prefix
          s3://bucket           | VALID secret=hidden                  | unrecognized option "secret"
          s3://bucket           | VALID path_style=perhaps             | true or false
          s3://bucket           | VALID region=a/b                     | not the name of a region
          s3://bucket           | VALID credentials=default_chain      | cannot be combined
          s3://bucket           | endpoint=http://127.0.0.1:1          | "access_key" and "secret_key"
          s3://bucket           | access_key=id secret_key=hidden      | "region" or "endpoint"
          s3://bucket           | endpoint=http://id:hidden@127.0.0.1  | not a valid address
          s3://bucket           | endpoint=127.0.0.1:1                 | not a valid address
          """)
  void refuses(String location, String options, String reason) {
    Map<String, String> parsed =
        options == null
            ? Map.of()
            : Splitter.on(' ').withKeyValueSeparator('=').split(options.replace("VALID", VALID));
    assertThatThrownBy(() -> Locations.open(new Tablespace("cold", location, parsed)))
        .hasMessageStartingWith("[22023]")
        .hasMessageContaining(reason)
        .hasMessageNotContaining("hidden");
  }

  @Test
  void aRegionAloneMeansAmazonsEndpointThere() {
    S3Location location =
        S3Location.parse(
            "s3://bucket",
            Map.of("region", "eu-west-1", "access_key", "id", "secret_key", "hidden"));
    assertThat(S3Clients.endpoint(location)).hasToString("https://s3.eu-west-1.amazonaws.com");
    assertThat(location.pathStyle()).isFalse();
  }
}
