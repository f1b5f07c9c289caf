package schedmetrics;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Owns a scheduler's metrics. Any number of registries can coexist.
 *
 * <pre>{@code
 * try (Registry registry = Registry.builder().build()) {
 *   registry.registerQueue("root.ml").reportTask("job/0", State.TASK_RUNNING);
 *   System.out.print(registry.render("/metrics"));
 * }
 * }</pre>
 */
public final class Registry implements AutoCloseable {
  /** A family lasts as long as its registry takes new series, so no other family's table gets the same address. */
  final Map<Long, Slots> slotsByAddress = new ConcurrentHashMap<>();
  private final long handle;
  private final Queue cluster;

  private Registry(long handle) {
    this.handle = handle;
    Reclaimer.watch(this, Reclaimer.Type.REGISTRY, handle);
    cluster = new Queue(this, nativeGetCluster(handle));
  }

  /** Begins the options of a registry. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the version of the native library, such as {@code 1.1.0}, loading it if need be. */
  public static String version() {
    return NativeLibrary.spell(NativeLibrary.load());
  }

  /**
   * Joins the ticker thread, releases the callbacks and frees the values. The registry and its parts become orphans,
   * which other threads may go on using. It may be repeated.
   */
  @Override
  public void close() {
    nativeClose(handle);
    Reclaimer.freeDead();
  }

  /** Clears the ledger, the resource sets, and the counts of tasks, applications, nodes and frameworks. */
  public void reset() {
    nativeReset(handle, 0);
  }

  /** As {@link #reset}, and zeroes the counters and histograms too. Queues and series stay live. */
  public void resetWithCounters() {
    nativeReset(handle, Header.RESET_COUNTERS);
  }

  /** As {@link #reset}, but can keep the settings, zero the counters, or do both. */
  public void resetWith(ResetOption... options) {
    nativeReset(handle, ResetOption.flags(options));
  }

  /** Advances a {@linkplain Builder#manualClock manual clock}, and runs the ticks that fell due. */
  public void setTime(Instant time) {
    nativeSetTime(handle, Abi.nanos(time));
  }

  /** Registers a queue and its ancestors, unless they are there already. */
  public Queue registerQueue(String path) {
    return new Queue(this, nativeRegisterQueue(handle, path));
  }

  /** Returns the nameless top of the tree, which takes the same calls as a queue. */
  public Queue cluster() {
    return cluster;
  }

  /**
   * Removes a queue with its subtree, its series, and its live tasks and applications. Each task that was holding
   * counts as a release. An unknown path is no error.
   */
  public void removeQueue(String path) {
    nativeRemoveQueue(handle, path);
  }

  /** Registers a partition, which is a tree of its own under the cluster, and returns its nameless top. */
  public Queue registerPartition(String name) {
    return new Queue(this, nativeRegisterPartition(handle, name));
  }

  /** Removes a partition with its queues and nodes, as {@link #removeQueue} does a queue. */
  public void removePartition(String name) {
    nativeRemovePartition(handle, name);
  }

  /**
   * Declares a state, or gives the one that already has this name and phase.
   *
   * @throws SchedMetricsException.Conflict if the name has another phase
   */
  public State declareState(StateKind kind, String name, Phase phase) {
    return new State(nativeDeclareState(handle, kind.number, name, phase.number), kind, name, phase);
  }

  /**
   * Finds a state by name: a built-in one, a view's, or the host's.
   *
   * @throws SchedMetricsException.NotFound if there is none
   */
  public State findState(StateKind kind, String name) {
    long[] found = nativeFindState(handle, kind.number, name);
    return new State((int) found[0], kind, name, Phase.of(found[1]));
  }

  /** Gives a resource type, registering it if it is new. */
  public Resource registerResource(String name) {
    return new Resource(nativeRegisterResource(handle, name), name);
  }

  /**
   * As {@link #registerResource}, with options.
   *
   * @throws SchedMetricsException.Conflict if the type is to be ignored, but has been used already
   */
  public Resource declareResource(Resource.Builder type) {
    return new Resource(nativeDeclareResource(handle, type.name, type.flags, type.unit, type.scale), type.name);
  }

  /**
   * Declares a cause of waiting, or gives the one that already has this name and kind. There can be 64 in all.
   *
   * @throws SchedMetricsException.Conflict if the name has the other kind
   */
  public Cause declareCause(String name, CauseKind kind) {
    return new Cause(nativeDeclareCause(handle, name, kind.number), name);
  }

  /**
   * Finds a cause by name: a built-in one, or the host's.
   *
   * @throws SchedMetricsException.NotFound if there is none
   */
  public Cause findCause(String name) {
    return new Cause(nativeFindCause(handle, name), name);
  }

  /**
   * Declares a dimension, or gives the one that was declared the very same way. There can be four.
   *
   * @throws SchedMetricsException.Conflict if the name is taken
   */
  public Dimension declareDimension(Dimension.Builder options) {
    return new Dimension(nativeDeclareDimension(handle, options.name, options.rows, options.flags), options.name);
  }

  /**
   * Finds a dimension by name.
   *
   * @throws SchedMetricsException.NotFound if there is none
   */
  public Dimension findDimension(String name) {
    return new Dimension(nativeFindDimension(handle, name), name);
  }

  /** Names an ask, of amounts above 0, for pages to show how many of it would fit on the nodes. There can be 16. */
  public void declareShape(String name, ResourceSet ask) {
    nativeDeclareShape(handle, name, ask.words, ask.length);
  }

  /** Removes a {@linkplain Queue#reportNode reported} node. An unknown id is no error. */
  public void removeNode(String id) {
    nativeRemoveNode(handle, id);
  }

  /**
   * Takes a mark. Report all that is live after it, and {@link Queue#sweepTasks} ends the rest. A mark is a plain
   * value, so sweeps can overlap.
   */
  public long mark() {
    return nativeMark(handle);
  }

  /** Reads a task, if it is live. */
  public Optional<TaskInfo> readTask(String id) {
    return readTask(id, null);
  }

  /** As {@link #readTask(String)}, with an id of any bytes. */
  public Optional<TaskInfo> readTask(byte[] id) {
    return readTask(null, id);
  }

  private Optional<TaskInfo> readTask(String idText, byte[] idBytes) {
    TaskInfo.Collector collector = new TaskInfo.Collector();
    nativeReadTask(handle, idText, idBytes, collector);
    return collector.tasks.stream().findAny();
  }

  /** Counts one task status. It moves no task. */
  public void countTaskStatus(State state, String source, String reason) {
    nativeCountTaskStatus(handle, state.id, source, reason);
  }

  /** Counts one message. It looks the type up; {@link #openMessageCounter} is quicker. */
  public void countMessage(String type) {
    nativeCountMessage(handle, type);
  }

  /** Records one latency. It looks the operation up; {@link #openLatencyTimer} is quicker. */
  public void recordLatency(String operation, Duration latency) {
    nativeRecordLatency(handle, operation, latency.toNanos());
  }

  /** Sets the number of nodes in a state, which is any name. */
  public void setNodes(String state, long count) {
    nativeSetNodes(handle, state, count);
  }

  /** Sets the number of frameworks in a state, which is any name. */
  public void setFrameworks(String state, long count) {
    nativeSetFrameworks(handle, state, count);
  }

  /** Says whether this scheduler leads or stands by. The times of the verdicts stand still while it stands by. */
  public void setLeader(boolean leads) {
    nativeSetLeader(handle, leads);
  }

  /**
   * Says why a host that mirrors another process has lost sight of it, or with the empty string that it sees it again.
   * Meanwhile times stand still, pages leave the model's gauges out, and the status page gives the reason.
   */
  public void setStale(String reason) {
    nativeSetStale(handle, reason);
  }

  /**
   * Declares a family, or gives the one that was declared the very same way.
   *
   * @throws SchedMetricsException.Conflict if a name is taken
   */
  public Family declareFamily(Family.Builder family) {
    return new Family(this, nativeDeclareFamily(handle, family.kind.number, family.flags, family.name, family.help,
        family.unit, family.labelNames, family.buckets, family.yunikornName, family.mesosName, family.yarnName));
  }

  /**
   * Finds a family by its name without the namespace: the host's, a view's, or one of {@code messages_total},
   * {@code latency_seconds}, {@code nodes}, {@code frameworks} and {@code leader}.
   *
   * @throws SchedMetricsException.NotFound if there is none
   */
  public Family findFamily(String name) {
    return new Family(this, nativeFindFamily(handle, name));
  }

  /** Opens the counter of one type of message. */
  public Counter openMessageCounter(String type) {
    return new Counter(this, nativeOpenMessageCounter(handle, type));
  }

  /** Opens the timer of one operation. */
  public Timer openLatencyTimer(String operation) {
    return new Timer(this, nativeOpenLatencyTimer(handle, operation));
  }

  /** Starts the history, with a record a minute and room for 1,440. */
  public void startHistory() {
    nativeStartHistory(handle, 0, 0);
  }

  /**
   * Starts the history, or starts it again, with a period of 1 ms or more and room for at most a million records. The
   * first record comes one period from now, and the newest records that fit are kept.
   */
  public void startHistory(Duration period, int capacity) {
    nativeStartHistory(handle, Abi.positive(period.toNanos(), "the period"), Abi.positive(capacity, "the capacity"));
  }

  /** Stops sampling, and keeps the records. It may be repeated. */
  public void stopHistory() {
    nativeStopHistory(handle);
  }

  /**
   * Stores a record with the present time, for a host that samples by itself.
   *
   * @throws SchedMetricsException.NotFound if history was never started
   */
  public void addHistory(long apps, long containers) {
    nativeAddHistory(handle, apps, containers);
  }

  /**
   * Copies the history, oldest record first.
   *
   * @throws SchedMetricsException.NotFound if history was never started
   */
  public List<HistoryRecord> readHistory() {
    long[] fields = nativeReadHistory(handle);
    List<HistoryRecord> records = new ArrayList<>();
    for (int start = 0; start < fields.length; start += 3) {
      records.add(new HistoryRecord(fields, start));
    }
    return records;
  }

  /** As {@link #startExporter(Exporter.Builder)}, with only an {@linkplain Exporter.Builder#address address}. */
  public Exporter startExporter(String address) {
    return startExporter(Exporter.builder().address(address));
  }

  /**
   * Serves the registry's pages over HTTP, on threads of the library.
   *
   * @throws SchedMetricsException.SystemFailure if the address cannot be bound or a thread cannot start
   */
  public Exporter startExporter(Exporter.Builder options) {
    Fields fields = options.fields;
    return new Exporter(this, nativeStartExporterFields(handle, options.address, fields.array(), fields.length()));
  }

  /** As {@link #render(String, OutputStream)}, to a string. */
  public String render(String target) {
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    try {
      render(target, page);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return new String(page.toByteArray(), StandardCharsets.UTF_8);
  }

  /**
   * Streams a page, such as {@code /metrics}, on the calling thread and with no lock held. The stream is left open.
   *
   * @throws SchedMetricsException.NotFound for a page that the registry lacks
   * @throws SchedMetricsException.InvalidArgument for any other answer than 200
   */
  public void render(String target, OutputStream out) throws IOException {
    PageWriter writer = new PageWriter(null, Objects.requireNonNull(out, "out"));
    nativeRender(handle, target, writer, new byte[PageWriter.BUFFER_BYTES]);
  }

  /**
   * Answers a request as the exporter would, for the host's own server. A 404 is an answer, and so are the 400 of a
   * malformed or overlong request and the 503 of a closed registry.
   *
   * @param method the HTTP method; {@code HEAD} is answered as {@code GET}, for the server to leave the body out
   * @param target the path and any query, not decoded
   * @param header gives the request's header of a name, or null, as a servlet request's {@code getHeader} does
   * @param responder takes the reply, on the calling thread
   */
  public void respond(String method, String target, Function<String, String> header, Responder responder)
      throws IOException {
    String scrapeTimeout = header.apply("X-Prometheus-Scrape-Timeout-Seconds");
    respond(method, target, header.apply("Accept"), header.apply("Accept-Encoding"), scrapeTimeout, responder);
  }

  /**
   * As {@link #respond(String, String, Function, Responder)}, with only the headers {@code Accept} and
   * {@code Accept-Encoding}, which may be null.
   */
  public void respond(String method, String target, String accept, String acceptEncoding, Responder responder)
      throws IOException {
    respond(method, target, accept, acceptEncoding, null, responder);
  }

  private void respond(String method, String target, String accept, String acceptEncoding, String scrapeTimeout,
      Responder responder) throws IOException {
    PageWriter writer = new PageWriter(Objects.requireNonNull(responder, "responder"), null);
    Fields request = new Fields()
        .text(Tag.METHOD, Objects.requireNonNull(method, "the method is null"))
        .text(Tag.TARGET, Objects.requireNonNull(target, "the target is null"))
        .text(Tag.ACCEPT, accept)
        .text(Tag.ACCEPT_ENCODING, acceptEncoding)
        .text(Tag.SCRAPE_TIMEOUT, scrapeTimeout);
    try {
      nativeRespondFields(handle, request.array(), request.length(), writer, new byte[PageWriter.BUFFER_BYTES]);
    } catch (SchedMetricsException.InvalidArgument refusal) {
      writer.answerBadRequest(refusal);
    }
  }

  /**
   * Takes a snapshot and passes each of its samples to a visitor, on the calling thread and with no lock held. What the
   * visitor throws ends the visit. The view is {@link View#NATIVE} or the registry's own. A Mesos sample's name is its
   * key; a YARN sample's is its attribute, and its label {@code bean} is its bean's name.
   */
  public void visit(View view, Consumer<? super Sample> visitor) {
    nativeVisit(handle, view.number, new Sample.Visitor(visitor));
  }

  /**
   * Reads any value of the native page: the sum of the samples that have this whole name and at least these labels. It
   * takes a snapshot, so it costs what a scrape does.
   *
   * @throws SchedMetricsException.NotFound if no sample matches
   */
  public double readSample(String name, Map<String, String> labels) {
    return nativeReadSample(handle, name, Abi.flatten(labels));
  }

  private static native long nativeNewFields(int flags, byte[] fields, int length, String[] constantLabels, Log log);
  private native void nativeClose(long registry);
  private native void nativeReset(long registry, int flags);
  private native void nativeSetTime(long registry, long nanos);
  private native long nativeRegisterQueue(long registry, String path);
  private native long nativeGetCluster(long registry);
  private native void nativeRemoveQueue(long registry, String path);
  private native long nativeRegisterPartition(long registry, String name);
  private native void nativeRemovePartition(long registry, String name);
  private native int nativeDeclareState(long registry, int kind, String name, int phase);
  private native long[] nativeFindState(long registry, int kind, String name);
  private native int nativeRegisterResource(long registry, String name);
  private native int nativeDeclareResource(long registry, String name, int flags, String unit, double scale);
  private native int nativeDeclareCause(long registry, String name, int kind);
  private native int nativeFindCause(long registry, String name);
  private native int nativeDeclareDimension(long registry, String name, long rows, int flags);
  private native int nativeFindDimension(long registry, String name);
  private native void nativeDeclareShape(long registry, String name, long[] set, int length);
  private native void nativeRemoveNode(long registry, String id);
  private native long nativeMark(long registry);
  private native void nativeReadTask(long registry, String idText, byte[] idBytes, TaskInfo.Collector collector);
  private native void nativeCountTaskStatus(long registry, int state, String source, String reason);
  private native void nativeCountMessage(long registry, String type);
  private native void nativeRecordLatency(long registry, String operation, long nanos);
  private native void nativeSetNodes(long registry, String state, long count);
  private native void nativeSetFrameworks(long registry, String state, long count);
  private native void nativeSetLeader(long registry, boolean leads);
  private native void nativeSetStale(long registry, String reason);
  private native long nativeDeclareFamily(long registry, int kind, int flags, String name, String help, String unit,
      String[] labelNames, long[] buckets, String yunikornName, String mesosName, String yarnName);
  private native long nativeFindFamily(long registry, String name);
  private native long nativeOpenMessageCounter(long registry, String type);
  private native long nativeOpenLatencyTimer(long registry, String operation);
  private native void nativeStartHistory(long registry, long periodNanos, long capacity);
  private native void nativeStopHistory(long registry);
  private native void nativeAddHistory(long registry, long apps, long containers);
  private native long[] nativeReadHistory(long registry);
  private native long nativeStartExporterFields(long registry, String address, byte[] fields, int length);
  private native void nativeRender(long registry, String target, PageWriter writer, byte[] buffer) throws IOException;
  private native void nativeRespondFields(long registry, byte[] fields, int length, PageWriter writer, byte[] buffer)
      throws IOException;
  private native void nativeVisit(long registry, int view, Sample.Visitor visitor);
  private native double nativeReadSample(long registry, String name, String[] labels);

  /** The options of a registry. */
  public static final class Builder {
    private final Fields fields = new Fields();
    private final Map<String, String> constantLabels = new LinkedHashMap<>();
    private int flags;
    private Log log;

    Builder() {}

    /** Offers another system's names and pages beside the native ones. */
    public Builder view(View view) {
      fields.number(Tag.VIEW, Objects.requireNonNull(view, "view").number);
      return this;
    }

    /** Sets the namespace, which starts every name on the native page. The default is {@code sched}. */
    public Builder namePrefix(String namePrefix) {
      fields.text(Tag.NAME_PREFIX, Objects.requireNonNull(namePrefix, "namePrefix"));
      return this;
    }

    /** Sets what stands between the segments of a queue's path. The default is a full stop. */
    public Builder separator(String separator) {
      fields.text(Tag.SEPARATOR, Objects.requireNonNull(separator, "separator"));
      return this;
    }

    /** Adds a label to every Prometheus sample. There can be 32. */
    public Builder constantLabel(String name, String value) {
      constantLabels.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, "value"));
      return this;
    }

    /** Says whether a parent shows its children's values with its own. On by default. */
    public Builder rollUp(boolean on) {
      flags = Abi.flag(flags, Header.NO_ROLL_UP, !on);
      return this;
    }

    /** Says whether the view has the families that its system has itself dropped. On by default. */
    public Builder legacyNames(boolean on) {
      flags = Abi.flag(flags, Header.NO_LEGACY_NAMES, !on);
      return this;
    }

    /** Says whether each queue shows its histograms of runs and of applications' waits. Off by default. */
    public Builder queueHistograms(boolean on) {
      flags = Abi.flag(flags, Header.QUEUE_HISTOGRAMS, on);
      return this;
    }

    /** Says whether the status page may show tasks' ids and look them up. Off by default. */
    public Builder showTaskIds(boolean on) {
      flags = Abi.flag(flags, Header.SHOW_TASK_IDS, on);
      return this;
    }

    /** Sets the inclusive upper bounds, rising, of the ledger's histograms. */
    public Builder waitBuckets(Duration... bounds) {
      fields.numbers(Tag.WAIT_BUCKETS, Abi.bounds(Abi.nanos(bounds)), bounds.length);
      return this;
    }

    /** Makes time stand still at {@code start}, but for {@link Registry#setTime}. No ticker thread starts. */
    public Builder manualClock(Instant start) {
      fields.number(Tag.START_TIME, Abi.nanos(start));
      flags |= Header.MANUAL_CLOCK;
      return this;
    }

    /** Samples the history from the start, with a record a minute and room for 1,440. */
    public Builder history() {
      flags |= Header.HISTORY;
      return this;
    }

    /** Samples the history from the start. */
    public Builder history(Duration period, int capacity) {
      fields.number(Tag.HISTORY_PERIOD, Abi.positive(period.toNanos(), "the period"));
      fields.number(Tag.HISTORY_CAPACITY, Abi.positive(capacity, "the capacity"));
      return history();
    }

    /** Keeps 10-second windows of every histogram. The YARN view does so by itself. */
    public Builder windows() {
      flags |= Header.WINDOWS;
      return this;
    }

    /** Keeps windows of this length. */
    public Builder windows(Duration length) {
      fields.number(Tag.WINDOW, Abi.positive(length.toNanos(), "the window"));
      return windows();
    }

    /** Sets how long a page waits for pull gauges. The default is a second. */
    public Builder pullTimeout(Duration timeout) {
      fields.number(Tag.PULL_TIMEOUT, Abi.positive(timeout.toNanos(), "the pull timeout"));
      return this;
    }

    /** Changes a limit. */
    public Builder limit(Limit limit, long most) {
      fields.number(limit.tag, Abi.positive(most, "the limit " + limit));
      return this;
    }

    /**
     * Takes the library's few log lines, which otherwise go nowhere. The listener may run on any thread, and on several
     * at once. What it throws is dropped.
     */
    public Builder log(BiConsumer<LogLevel, String> listener) {
      log = new Log(listener);
      return this;
    }

    /**
     * Makes the registry. The first call loads the native library.
     *
     * @throws UnsatisfiedLinkError if the library cannot be loaded, with what was tried
     */
    public Registry build() {
      NativeLibrary.load();
      return new Registry(nativeNewFields(flags, fields.array(), fields.length(), Abi.flatten(constantLabels), log));
    }
  }
}
