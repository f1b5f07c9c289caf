package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static schedmetrics.ChurnGuard.MOST_UNCOLLECTED;
import static schedmetrics.ChurnGuard.WINDOW_NANOS;
import static schedmetrics.Support.manual;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** When a collection is asked for, by a clock that the test moves. The packaged jar's tests run the real churn. */
class ChurnGuardTest {
  private static final long COLLECTION_NANOS = 100_000_000;

  private final Registry registry = manual().build();
  private final Counter series = registry.openMessageCounter("m");
  private long now;
  private int collections;
  private final ChurnGuard guard = new ChurnGuard(1024, () -> now, () -> {
    collections++;
    now += COLLECTION_NANOS;
  });

  @AfterEach
  void close() {
    registry.close();
  }

  private void open(int count, long nanosApart) {
    for (int i = 0; i < count; i++) {
      now += nanosApart;
      guard.noteOpened(series);
    }
  }

  @Test
  void liveSeriesCauseNoCollection() {
    open(4 * MOST_UNCOLLECTED, 1);
    assertEquals(0, collections);
  }

  @Test
  void slowChurnCausesNoCollection() {
    series.remove();
    open(4 * MOST_UNCOLLECTED, WINDOW_NANOS / MOST_UNCOLLECTED * 11 / 10);
    assertEquals(0, collections);
  }

  @Test
  void quickChurnIsCollectedForAtMostATenthOfTheTime() {
    series.remove();
    open(MOST_UNCOLLECTED - 1, 1);
    assertEquals(0, collections);
    open(1, 1);
    assertEquals(1, collections);
    now += 8 * COLLECTION_NANOS;
    open(2 * MOST_UNCOLLECTED, 1);
    assertEquals(1, collections);
    now += COLLECTION_NANOS;
    open(1024, 1);
    assertEquals(2, collections);
  }
}
