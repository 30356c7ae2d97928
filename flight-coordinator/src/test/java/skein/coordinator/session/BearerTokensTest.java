package skein.coordinator.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BearerTokensTest {
  private long nowNanos;
  private final List<Session> expired = new ArrayList<>();
  private final BearerTokens tokens =
      new BearerTokens(
          new Ticker() {
            @Override
            public long read() {
              return nowNanos;
            }
          },
          expired::add);

  @Test
  void aSessionLastsWhileItIsUsed() {
    var session = new Session(1, "skein");
    String token = tokens.issue(session);
    for (int use = 0; use < 3; use++) {
      nowNanos += BearerTokens.MAX_IDLE.toNanos() - 1;
      assertThat(tokens.redeem(token)).isSameAs(session);
    }
    nowNanos += BearerTokens.MAX_IDLE.toNanos();
    assertThatThrownBy(() -> tokens.redeem(token)).hasMessageStartingWith("[28000]");
    tokens.expire();
    assertThat(expired).containsExactly(session);
  }
}
