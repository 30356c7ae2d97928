package skein.coordinator.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// What is kept of a password: the keys of SCRAM-SHA-256 (RFC 7677), as PostgreSQL keeps them.
public record PasswordVerifier(int iterations, byte[] salt, byte[] storedKey, byte[] serverKey) {
  private static final int ITERATIONS = 4096;
  private static final int SALT_BYTES = 16;
  private static final int KEY_BITS = 256;

  public static PasswordVerifier of(String password) {
    if (password.isEmpty()) {
      throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "the password must not be empty");
    }
    var salt = new byte[SALT_BYTES];
    new SecureRandom().nextBytes(salt);
    return derive(password, salt, ITERATIONS);
  }

  public boolean matches(String password) {
    return MessageDigest.isEqual(derive(password, salt, iterations).storedKey, storedKey);
  }

  static PasswordVerifier derive(String password, byte[] salt, int iterations) {
    byte[] salted;
    try {
      salted =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, KEY_BITS))
              .getEncoded();
    } catch (GeneralSecurityException e) {
      throw SqlError.from(e);
    }
    byte[] storedKey = Hashing.sha256().hashBytes(sign(salted, "Client Key")).asBytes();
    return new PasswordVerifier(iterations, salt, storedKey, sign(salted, "Server Key"));
  }

  private static byte[] sign(byte[] key, String text) {
    return Hashing.hmacSha256(key).hashString(text, UTF_8).asBytes();
  }
}
