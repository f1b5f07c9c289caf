package bench;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One instrument that all threads record to. */
@State(Scope.Benchmark)
public abstract class Subject {
  private static final List<Caller> CALLERS = new CopyOnWriteArrayList<>();

  /** One thread's count of its calls. */
  @State(Scope.Thread)
  public static class Caller {
    long calls;

    @Setup
    public void join() {
      CALLERS.add(this);
    }
  }

  abstract double exported();

  /** Fails the fork unless every call was counted. */
  @TearDown
  public void check() {
    long recorded = CALLERS.stream().mapToLong(caller -> caller.calls).sum();
    double exported = exported();
    if (recorded == 0 || recorded != exported) {
      throw new IllegalStateException("recorded " + recorded + ", but exported " + exported);
    }
  }
}
