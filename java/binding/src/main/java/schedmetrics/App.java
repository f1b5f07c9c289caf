package schedmetrics;

import java.time.Duration;
import java.util.Objects;

/**
 * An application's whole report, for {@link Queue#reportApp(App)}. A call copies it, so it can be changed and used
 * again.
 */
public final class App {
  private final Fields fields = new Fields();
  private String idText;
  private byte[] idBytes;
  private State state;
  private int flags;
  private long waitedNanos;

  /** Makes a report that still needs its id and its state. */
  public App() {}

  /** Unsets everything. */
  public App clear() {
    idText = null;
    idBytes = null;
    state = null;
    flags = 0;
    waitedNanos = 0;
    return this;
  }

  /** Sets the id, which is not empty. It stands for its UTF-8 bytes. */
  public App id(String id) {
    idText = Objects.requireNonNull(id, "id");
    idBytes = null;
    return this;
  }

  /** Sets the id to any bytes but none. The array is read when the application is reported. */
  public App id(byte[] id) {
    idBytes = Objects.requireNonNull(id, "id");
    idText = null;
    return this;
  }

  /** Sets the application state that it is now in. */
  public App state(State state) {
    this.state = Objects.requireNonNull(state, "state");
    return this;
  }

  /** As {@link Task#waited}. */
  public App waited(Duration waited) {
    waitedNanos = waited == null ? 0 : waited.toNanos();
    flags = Abi.flag(flags, Header.REPORT_WAITED, waited != null);
    return this;
  }

  /** As {@link Task#existing}. */
  public App existing(boolean on) {
    flags = Abi.flag(flags, Header.REPORT_EXISTING, on);
    return this;
  }

  Fields pack() {
    Objects.requireNonNull(idBytes == null ? idText : idBytes, "the id is null");
    return fields.clear()
        .id(Tag.ID, idText, idBytes)
        .number(Tag.STATE, Objects.requireNonNull(state, "the application has no state").id)
        .optionalNumber(Tag.FLAGS, flags)
        .optionalNumber(Tag.WAITED, waitedNanos);
  }
}
