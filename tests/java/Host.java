import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import schedmetrics.Registry;

/** Uses the jar as hosts do, in the way that its argument names. */
public final class Host implements Callable<String> {
  /** Gives a page whose one value comes from a callback. */
  @Override
  public String call() {
    try (Registry registry = Registry.builder().history().pullTimeout(Duration.ofMinutes(1)).build()) {
      registry.findFamily("nodes").openPullGauge(() -> 1.5, "up");
      return registry.render("/metrics");
    }
  }

  /** Takes the way, and for {@code loaders} the jar's path, or for {@code map} a file to map first. */
  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("loaders")) {
      URL[] path = {Paths.get(".").toUri().toURL(), Paths.get(arguments[1]).toUri().toURL()};
      System.out.print(new Host().call());
      WeakReference<ClassLoader> loader = callInLoader(path);
      while (loader.get() != null) {
        System.gc();
        Thread.sleep(10);
      }
      callInLoader(path);
      return;
    }
    if (arguments[0].equals("map")) {
      try (FileChannel file = FileChannel.open(Paths.get(arguments[1]))) {
        MappedByteBuffer mapping = file.map(FileChannel.MapMode.READ_ONLY, 0, 1);
        System.out.println(Registry.version() + mapping);
      }
      return;
    }
    Registry registry = Registry.builder().history().build();
    registry.startExporter("127.0.0.1:0");
    registry.findFamily("nodes").openPullGauge(Host::blockForGood, "stuck");
    registry.render("/metrics");
    Files.readAllLines(Paths.get("/proc/self/maps")).stream().filter(line -> line.contains("libschedmetrics"))
        .limit(1).forEach(System.out::println);
    if (arguments[0].equals("halt")) {
      Runtime.getRuntime().halt(0);
    }
  }

  private static WeakReference<ClassLoader> callInLoader(URL[] path) throws Exception {
    try (URLClassLoader loader = new URLClassLoader(path, null)) {
      System.out.print(((Callable<?>) loader.loadClass("Host").getConstructor().newInstance()).call());
      return new WeakReference<>(loader);
    }
  }

  private static double blockForGood() {
    new Semaphore(0).acquireUninterruptibly();
    return 0;
  }
}
