import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Duration;
import schedmetrics.Counter;
import schedmetrics.Family;
import schedmetrics.Kind;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.Timer;

/** A host whose queues come and go, each with a timer and a counter. It prints its peak memory in MB. */
public final class Churn {
  private Churn() {}

  /** Takes the number of queues. */
  public static void main(String[] arguments) throws IOException {
    try (Registry registry = Registry.builder().build()) {
      Family timers = registry.declareFamily(Family.builder(Kind.TIMER, "fit").perQueue(true));
      Family counters = registry.declareFamily(Family.builder(Kind.COUNTER, "hits").perQueue(true).striped(true));
      for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
        Queue queue = registry.registerQueue("root.job");
        Timer timer = timers.openTimer(queue);
        Counter counter = counters.openCounter(queue);
        timer.record(Duration.ofMillis(1));
        registry.removeQueue("root.job");
        timer.record(Duration.ofMillis(1));
        counter.increment();
      }
    }
    String status = String.join(" ", Files.readAllLines(Paths.get("/proc/self/status")));
    long peakKilobytes = Long.parseLong(status.replaceAll(".*VmHWM:\\s+(\\d+) kB.*", "$1"));
    System.out.println(peakKilobytes / 1000);
  }
}
