package skein.coordinator.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import skein.engine.pipeline.Cancellation;

class ActivityTest {
  private final Session session = new Session(1, "skein");
  private final Activity activity = new Activity();

  @Test
  void refusesStatementsPastTheLimitUntilOneEnds() {
    List<Activity.Running> running =
        Stream.generate(this::begin).limit(Activity.MAX_RUNNING).toList();
    assertThatThrownBy(this::begin).hasMessageStartingWith("[53300]");
    running.getFirst().close();
    assertThat(begin().id()).isEqualTo(Activity.MAX_RUNNING + 1);
  }

  @Test
  void closingCancelsWhatRunsAndRefusesMore() {
    Activity.Running statement = begin();
    statement.cancellation().onCancel(_ -> statement.close());
    activity.close();
    assertThatThrownBy(statement.cancellation()::check).hasMessageStartingWith("[57P01]");
    assertThatThrownBy(this::begin).hasMessageStartingWith("[57P01]");
  }

  private Activity.Running begin() {
    return activity.begin(session, "SELECT 1", new Cancellation());
  }
}
