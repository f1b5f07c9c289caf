package schedmetrics;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Finds and loads the native library. */
final class NativeLibrary {
  /** As the library counts versions. The jar and the library share the layouts of structs and cells, so it is exact. */
  static final int VERSION = Header.VERSION_MAJOR * 1_000_000 + Header.VERSION_MINOR * 1000 + Header.VERSION_PATCH;
  private static final String PATH_PROPERTY = "schedmetrics.library";
  private static final String FOLDER_PROPERTY = "schedmetrics.tmpdir";
  private static final String NAME = "schedmetrics";
  private static final String RELEASED_PLATFORMS = "linux-(x86_64|aarch64)(-musl)?";
  private static final AtomicBoolean HAS_SAID_WHY_ABSENT = new AtomicBoolean();

  /** Settled by {@link #load} before any registry exists. While it is false, {@code Native} does nothing. */
  static boolean isLoaded;
  private static boolean isAbsent;
  /** Where the library came from, once the JVM has it. */
  private static String origin;

  private interface Attempt {
    void load() throws IOException;
  }

  private NativeLibrary() {}

  /** Not a static initialiser, so that each call after a failure tries again and gives the whole message. */
  static synchronized void load() {
    if (isLoaded || isAbsent) {
      return;
    }
    if (origin == null) {
      isAbsent = !isExpected();
      if (isAbsent) {
        return;
      }
      origin = loadFirstThatWorks();
    }
    int version = nativeVersion();
    // The next place cannot be tried: a JVM would take methods from both libraries.
    if (version != VERSION) {
      throw new UnsatisfiedLinkError("the native schedmetrics library from " + origin + " has version " + spell(version)
          + ", but this jar needs " + spell(VERSION) + ". Take that library away, so that the jar's own is used.");
    }
    isLoaded = true;
  }

  /** A released platform counts even if the jar lacks its library, so that a stripped jar loses no metrics unseen. */
  private static boolean isExpected() {
    return platform().matches(RELEASED_PLATFORMS)
        || NativeLibrary.class.getResource(resource()) != null
        || !System.getProperty(PATH_PROPERTY, "").isEmpty()
        || Stream.of(System.getProperty("java.library.path", "").split(File.pathSeparator))
            .anyMatch(folder -> new File(folder.isEmpty() ? "." : folder, System.mapLibraryName(NAME)).exists());
  }

  static String whyAbsent() {
    return "schedmetrics has no native library for " + platform() + ", so it records no metrics here";
  }

  static void sayOnceWhyAbsent(Warnings warnings) {
    if (!HAS_SAID_WHY_ABSENT.getAndSet(true)) {
      warnings.write(LogLevel.WARNING, whyAbsent());
    }
  }

  private static String resource() {
    return "native/" + platform() + "/" + System.mapLibraryName(NAME);
  }

  static String spell(int version) {
    return version / 1_000_000 + "." + version / 1000 % 1000 + "." + version % 1000;
  }

  private static String loadFirstThatWorks() {
    String path = System.getProperty(PATH_PROPERTY, "");
    String folder = System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir"));
    String resource = resource();
    Map<String, Attempt> attempts = new LinkedHashMap<>();
    if (!path.isEmpty()) {
      attempts.put(PATH_PROPERTY + "=" + path, () -> load(Paths.get(path)));
    }
    attempts.put("java.library.path=" + System.getProperty("java.library.path"), () -> System.loadLibrary(NAME));
    attempts.put("the jar's " + resource + ", copied to " + folder, () -> loadCopy(resource, folder));

    StringBuilder failures = new StringBuilder();
    for (Map.Entry<String, Attempt> attempt : attempts.entrySet()) {
      try {
        attempt.getValue().load();
        return attempt.getKey();
      } catch (IOException | UnsatisfiedLinkError | RuntimeException failure) {
        // By name, since Java 8 lacks the class.
        if (failure.getClass().getName().equals("java.lang.IllegalCallerException")) {
          throw new UnsatisfiedLinkError("this JVM forbids the native schedmetrics library: " + failure.getMessage()
              + "\nRun with --enable-native-access=ALL-UNNAMED, or with --enable-native-access=" + NAME
              + " if the jar is on the module path.");
        }
        failures.append("\n  ").append(attempt.getKey()).append(": ").append(failure);
      }
    }
    throw new UnsatisfiedLinkError("cannot load the native schedmetrics library. Tried:" + failures
        + "\nSet the system property " + PATH_PROPERTY + " to the path of a library built for " + platform()
        + ", or " + FOLDER_PROPERTY + " to a writable folder that is not mounted noexec.");
  }

  private static void load(Path library) {
    System.load(library.toAbsolutePath().toString());
  }

  /** A JVM gives a file to one class loader only, so each gets a copy. The mapping outlives the file. */
  private static void loadCopy(String resource, String folder) throws IOException {
    try (InputStream packed = NativeLibrary.class.getResourceAsStream(resource)) {
      if (packed == null) {
        throw new FileNotFoundException("the jar has no library for this platform");
      }
      Path copy = Files.createTempFile(Paths.get(folder), "lib" + NAME, ".so");
      try {
        // Written in place: Files.copy would make a new file, without the owner-only permissions.
        try (OutputStream out = Files.newOutputStream(copy)) {
          byte[] buffer = new byte[1 << 16];
          for (int length = packed.read(buffer); length >= 0; length = packed.read(buffer)) {
            out.write(buffer, 0, length);
          }
        }
        load(copy);
      } finally {
        // Its result is ignored, since a file that cannot be removed is no reason to go without metrics.
        copy.toFile().delete();
      }
    }
  }

  /** As {@code uname} spells it, and then the C library unless it is glibc. */
  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(" ", "");
    return system + "-" + System.getProperty("os.arch").replace("amd64", "x86_64") + (runsOnMusl() ? "-musl" : "");
  }

  /** Asks this process and not the file system, since a machine may have both C libraries. */
  private static boolean runsOnMusl() {
    try (Stream<String> mappings = Files.lines(Paths.get("/proc/self/maps"), StandardCharsets.ISO_8859_1)) {
      return mappings.anyMatch(mapping -> mapping.contains("/ld-musl-") || mapping.contains("-musl/libc.so"));
    } catch (IOException | UncheckedIOException | SecurityException unknown) {
      return false;
    }
  }

  private static native int nativeVersion();
}
