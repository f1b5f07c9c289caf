package schedmetrics;

import java.time.Duration;
import java.util.Objects;

/**
 * An application's whole report, for {@link Queue#reportApp(App)}. A call copies it, so it can be changed and used
 * again.
 */
public final class App {
  private final Fields fields = new Fields(Header.App.LAYOUT);

  /** Makes a report that still needs its id and its state. */
  public App() {}

  /** Unsets everything. */
  public App clear() {
    fields.clear();
    return this;
  }

  /** Sets the id, which is not empty. It stands for its UTF-8 bytes. */
  public App id(String id) {
    fields.point(Header.App.ID, Objects.requireNonNull(id, "id"));
    return this;
  }

  /** Sets the id to any bytes but none. The array is read when the application is reported. */
  public App id(byte[] id) {
    fields.point(Header.App.ID, Objects.requireNonNull(id, "id"));
    return this;
  }

  /** Sets the application state that it is now in. */
  public App state(State state) {
    fields.setInt(Header.App.STATE, Objects.requireNonNull(state, "state").idOfWork(State.APP_PENDING));
    return this;
  }

  /** As {@link Task#waited}. */
  public App waited(Duration waited) {
    fields.setLong(Header.App.WAITED_NS, waited == null ? 0 : waited.toNanos());
    fields.setFlag(Header.App.FLAGS, Header.REPORT_WAITED, waited != null);
    return this;
  }

  /** As {@link Task#existing}. */
  public App existing(boolean on) {
    fields.setFlag(Header.App.FLAGS, Header.REPORT_EXISTING, on);
    return this;
  }

  /** As {@link Task#mark}. */
  public App mark(long mark) {
    fields.setLong(Header.App.MARK, mark);
    return this;
  }

  Fields complete() {
    return fields.requireIdAndState(Header.App.ID, Header.App.STATE);
  }
}
