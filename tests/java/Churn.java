import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import schedmetrics.Family;
import schedmetrics.Kind;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.Timer;

/** A host whose queues come and go, each with a timer. It prints its peak memory in MB. */
public final class Churn {
  private Churn() {}

  /** Takes the number of queues. */
  public static void main(String[] arguments) throws IOException {
    try (Registry registry = Registry.builder().build()) {
      Family family = registry.declareFamily(Family.builder(Kind.TIMER, "fit").perQueue(true));
      for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
        Queue queue = registry.registerQueue("root.job");
        Timer timer = family.openTimer(queue);
        timer.record(1_000_000);
        registry.removeQueue("root.job");
        timer.record(1_000_000);
      }
    }
    String status = String.join(" ", Files.readAllLines(Paths.get("/proc/self/status")));
    long peakKilobytes = Long.parseLong(status.replaceAll(".*VmHWM:\\s+(\\d+) kB.*", "$1"));
    System.out.println(peakKilobytes / 1000);
  }
}
