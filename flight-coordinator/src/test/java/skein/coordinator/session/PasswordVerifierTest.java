package skein.coordinator.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class PasswordVerifierTest {
  @Test
  void matchesOnlyItsPassword() {
    var verifier = PasswordVerifier.of("sécret");
    assertThat(verifier.matches("sécret")).isTrue();
    assertThat(verifier.matches("secret")).isFalse();
    assertThat(verifier.matches("")).isFalse();
    assertThat(PasswordVerifier.of("sécret").storedKey()).isNotEqualTo(verifier.storedKey());
  }

  @Test
  void signsTheExchangeOfRfc7677() {
    String salt = "W22ZaJ0SNY7soEsUEjb6gQ==";
    String nonce = "r=rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";
    String exchange =
        "n=user,r=rOprNGfwEbeRWgbNEkqO," + nonce + ",s=" + salt + ",i=4096,c=biws," + nonce;
    var verifier = PasswordVerifier.derive("pencil", Base64.getDecoder().decode(salt), 4096);
    assertThat(Hashing.hmacSha256(verifier.serverKey()).hashString(exchange, UTF_8).asBytes())
        .asBase64Encoded()
        .isEqualTo("6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=");
  }
}
