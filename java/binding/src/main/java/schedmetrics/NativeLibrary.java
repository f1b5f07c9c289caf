package schedmetrics;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Finds and loads the native library. */
final class NativeLibrary {
  private static final String PATH_PROPERTY = "schedmetrics.library";
  private static final String FOLDER_PROPERTY = "schedmetrics.tmpdir";
  private static final String NAME = "schedmetrics";
  /** The oldest library that has all of this jar's native methods, as the library counts versions. */
  private static final int OLDEST = 1_000_000;
  private static final int NEXT_MAJOR = 2_000_000;

  private static boolean loaded;

  private interface Attempt {
    void load() throws IOException;
  }

  private NativeLibrary() {}

  /** Not a static initialiser, so that each call after a failure tries again and gives the whole message. */
  static synchronized int load() {
    if (!loaded) {
      loadFirstThatWorks();
      loaded = true;
    }
    int version = nativeVersion();
    if (version < OLDEST || version >= NEXT_MAJOR) {
      throw new UnsatisfiedLinkError("the native schedmetrics library has version " + spell(version)
          + ", but this jar needs " + spell(OLDEST) + " or a later one of that major version. Set the system property "
          + PATH_PROPERTY + " to the path of such a library.");
    }
    return version;
  }

  static String spell(int version) {
    return version / 1_000_000 + "." + version / 1000 % 1000 + "." + version % 1000;
  }

  private static void loadFirstThatWorks() {
    String path = System.getProperty(PATH_PROPERTY, "");
    String folder = System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir"));
    String resource = "native/" + platform() + "/" + System.mapLibraryName(NAME);
    List<String> failures = new ArrayList<>();
    if (!path.isEmpty() && attempt(PATH_PROPERTY + "=" + path, () -> load(Paths.get(path)), failures)
        || attempt("java.library.path", () -> System.loadLibrary(NAME), failures)
        || attempt("the jar's " + resource + ", copied to " + folder, () -> loadCopy(resource, folder), failures)) {
      return;
    }
    throw new UnsatisfiedLinkError("cannot load the native schedmetrics library. Tried:\n  "
        + String.join("\n  ", failures)
        + "\nSet the system property " + PATH_PROPERTY + " to the path of a library built for " + platform()
        + ", or " + FOLDER_PROPERTY + " to a writable folder that is not mounted noexec.");
  }

  private static boolean attempt(String place, Attempt attempt, List<String> failures) {
    try {
      attempt.load();
      return true;
    } catch (IOException | UnsatisfiedLinkError | RuntimeException failure) {
      failures.add(place + ": " + failure);
      return false;
    }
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

  /** As {@code uname} spells it. */
  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(" ", "");
    return system + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
  }

  private static native int nativeVersion();
}
