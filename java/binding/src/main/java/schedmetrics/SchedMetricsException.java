package schedmetrics;

/** The library refused a call. The message names the cause. This class itself means a bug in the library. */
public class SchedMetricsException extends RuntimeException {
  private static final long serialVersionUID = 1;

  SchedMetricsException(String message) {
    super(message);
  }

  /** Called by the native library, with a status of the C ABI. */
  static void raise(int status, String message) {
    switch (status) {
      case Header.NULL_ARGUMENT:
        throw new NullPointerException(message);
      case Header.INVALID_ARGUMENT:
        throw new InvalidArgument(message);
      case Header.NOT_FOUND:
        throw new NotFound(message);
      case Header.CONFLICT:
        throw new Conflict(message);
      case Header.LIMIT:
        throw new LimitReached(message);
      case Header.GONE:
        throw new Gone(message);
      case Header.SYSTEM:
        throw new SystemFailure(message);
      default:
        throw new SchedMetricsException(message);
    }
  }

  /** An argument is malformed: a lone surrogate, an empty path segment, NaN, an illegal family. */
  public static final class InvalidArgument extends SchedMetricsException {
    private static final long serialVersionUID = 1;

    InvalidArgument(String message) {
      super(message);
    }
  }

  /** There is no such state, resource type, cause, dimension, family, page, sample or history. */
  public static final class NotFound extends SchedMetricsException {
    private static final long serialVersionUID = 1;

    NotFound(String message) {
      super(message);
    }
  }

  /** The name or the series is taken by something else. */
  public static final class Conflict extends SchedMetricsException {
    private static final long serialVersionUID = 1;

    Conflict(String message) {
      super(message);
    }
  }

  /** A call that must give something back would pass a {@link Limit}. One that only reports logs it, and returns. */
  public static final class LimitReached extends SchedMetricsException {
    private static final long serialVersionUID = 1;

    LimitReached(String message) {
      super(message);
    }
  }

  /** The call needs an answer from a queue that was removed or a registry that was closed. */
  public static final class Gone extends SchedMetricsException {
    private static final long serialVersionUID = 1;

    Gone(String message) {
      super(message);
    }
  }

  /** The system refused an address or a thread. */
  public static final class SystemFailure extends SchedMetricsException {
    private static final long serialVersionUID = 1;

    SystemFailure(String message) {
      super(message);
    }
  }
}
