package bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The worker for the Java binding and its peers. A round is one JMH fork, which checks its own counts. */
public final class Worker {
  private static final Map<String, Class<? extends Subject>> SUBJECTS = Map.ofEntries(
      Map.entry("counter schedmetrics", Counters.Ours.class),
      Map.entry("counter client_java", Counters.Client.class),
      Map.entry("counter LongAdder", Counters.Adder.class),
      Map.entry("by-label schedmetrics", Labels.Ours.class),
      Map.entry("by-label client_java", Labels.Client.class),
      Map.entry("timer schedmetrics", Timers.Ours.class),
      Map.entry("timer client_java", Timers.Client.class),
      Map.entry("timer HdrHistogram", Timers.Hdr.class),
      Map.entry("timer MutableQuantiles", Timers.Hadoop.class),
      Map.entry("task-batch schedmetrics", Tasks.Ours.class),
      Map.entry("task-batch client_java", Tasks.Client.class));

  private Worker() {}

  /** Runs a round for each line of input. */
  public static void main(String[] args) throws IOException, RunnerException {
    Class<?> subject = args.length == 3 ? SUBJECTS.get(args[0] + " " + args[1]) : null;
    if (subject == null) {
      System.err.println("usage: bench.Worker WORK SUBJECT THREADS");
      System.exit(2);
    }
    Options options = new OptionsBuilder()
        .include(subject.getCanonicalName())
        .threads(Integer.parseInt(args[2]))
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.NANOSECONDS)
        .forks(1)
        .warmupIterations(4)
        .warmupTime(TimeValue.milliseconds(200))
        .measurementIterations(5)
        .measurementTime(TimeValue.milliseconds(100))
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT)
        .build();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    while (requests.readLine() != null) {
      System.out.println("ns=" + new Runner(options).runSingle().getPrimaryResult().getStatistics().getPercentile(50));
    }
  }
}
