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
import java.util.function.LongConsumer;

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
public final class Registry extends Owner implements AutoCloseable {
  /** A family lasts as long as its registry takes new series, so no other family's table gets the same address. */
  final Map<Long, Slots> slotsByAddress = new ConcurrentHashMap<>();
  final Warnings warnings;
  private final Queue cluster;

  private Registry(long handle, Warnings warnings) {
    super(null, Reclaimer.Type.REGISTRY, handle);
    this.warnings = warnings;
    cluster = new Queue(this, Native.getCluster(this));
  }

  /** Begins the options of a registry. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the version of this jar and of its library, such as {@code 1.2.0}, loading that if need be. */
  public static String version() {
    NativeLibrary.load();
    return NativeLibrary.spell(NativeLibrary.VERSION);
  }

  /** Returns false on a platform with no native library, where a registry takes every call and does nothing. */
  public boolean hasLibrary() {
    return handle != 0;
  }

  /**
   * Joins the ticker thread, releases the callbacks and frees the values. The registry and its parts become orphans,
   * which other threads may go on using. It may be repeated.
   */
  @Override
  public void close() {
    Native.close(this);
    Reclaimer.freeDead();
  }

  /** Clears the ledger, the resource sets, and the counts of tasks, applications, nodes and frameworks. */
  public void reset() {
    Native.reset(this, 0);
  }

  /** As {@link #reset}, but can keep the settings, zero the counters, or do both. */
  public void resetWith(ResetOption... options) {
    Native.reset(this, ResetOption.flags(options));
  }

  /** Advances a {@linkplain Builder#manualClock manual clock}, and runs the ticks that fell due. */
  public void setTime(Instant time) {
    Native.setTime(this, Abi.nanos(time));
  }

  /** Registers a queue and its ancestors, unless they are there already. */
  public Queue registerQueue(String path) {
    return new Queue(this, Native.registerQueue(this, path));
  }

  /** Returns the nameless top of the tree, which takes the same calls as a queue. */
  public Queue cluster() {
    return cluster;
  }

  /**
   * Removes a queue with its subtree, its series, and its live tasks and applications. Each task that was holding
   * counts as a release. An unknown path is no error, unless a partition has it: remove that from the partition's top.
   */
  public void removeQueue(String path) {
    Native.removeQueue(this, path);
  }

  /** Registers a partition, which is a tree of its own under the cluster, and returns its nameless top. */
  public Queue registerPartition(String name) {
    return new Queue(this, Native.registerPartition(this, name));
  }

  /** Removes a partition with its queues and nodes, as {@link #removeQueue} does a queue. */
  public void removePartition(String name) {
    Native.removePartition(this, name);
  }

  /**
   * Declares a state, or gives the one that already has this name and phase.
   *
   * @throws SchedMetricsException.Conflict if the name has another phase
   */
  public State declareState(StateKind kind, String name, Phase phase) {
    int id = hasLibrary() ? Native.declareState(this, kind.number, name, phase.number) : State.WITHOUT_LIBRARY;
    return new State(id, kind, name, phase);
  }

  /**
   * Finds a state by name: a built-in one, a view's, or the host's.
   *
   * @throws SchedMetricsException.NotFound if there is none
   */
  public State findState(StateKind kind, String name) {
    long[] found = Native.findState(this, kind.number, name);
    if (!hasLibrary()) {
      return new State(State.WITHOUT_LIBRARY, kind, name, kind == StateKind.RESOURCES ? Phase.USAGE : Phase.PAUSED);
    }
    return new State((int) found[0], kind, name, Phase.of(found[1]));
  }

  /** Gives a resource type, registering it if it is new. */
  public Resource registerResource(String name) {
    return new Resource(Native.registerResource(this, name), name);
  }

  /**
   * As {@link #registerResource}, with options.
   *
   * @throws SchedMetricsException.Conflict if the type is to be ignored, but has been used already
   */
  public Resource declareResource(Resource.Builder type) {
    Packer packed = type.fields.packCopy();
    return new Resource(Native.declareResource(this, packed.words, packed.data), type.name);
  }

  /**
   * Declares a cause of waiting, or gives the one that already has this name and kind. There can be 64 in all.
   *
   * @throws SchedMetricsException.Conflict if the name has the other kind
   */
  public Cause declareCause(String name, CauseKind kind) {
    return new Cause(Native.declareCause(this, name, kind.number), name);
  }

  /**
   * Finds a cause by name: a built-in one, or the host's.
   *
   * @throws SchedMetricsException.NotFound if there is none
   */
  public Cause findCause(String name) {
    return new Cause(Native.findCause(this, name), name);
  }

  /**
   * Declares a dimension, or gives the one that was declared the very same way. There can be four.
   *
   * @throws SchedMetricsException.Conflict if the name is taken
   */
  public Dimension declareDimension(Dimension.Builder options) {
    return new Dimension(Native.declareDimension(this, options.name, options.rows, options.flags), options.name);
  }

  /**
   * Finds a dimension by name.
   *
   * @throws SchedMetricsException.NotFound if there is none
   */
  public Dimension findDimension(String name) {
    return new Dimension(Native.findDimension(this, name), name);
  }

  /** Names an ask, of amounts above 0, for pages to show how many of it would fit on the nodes. There can be 16. */
  public void declareShape(String name, ResourceSet ask) {
    Native.declareShape(this, name, ask.words, ask.length);
  }

  /** Removes a {@linkplain Queue#reportNode reported} node. An unknown id is no error. */
  public void removeNode(String id) {
    Native.removeNode(this, id);
  }

  /**
   * Takes a mark. Report all that is live after it, and {@link Queue#sweepTasks} ends the rest. A mark is a plain
   * value, so sweeps can overlap. {@link Queue#reconcile} does all three.
   */
  public long mark() {
    return Native.mark(this);
  }

  /** Makes an empty batch, for reports in any of this registry's queues. */
  public Batch newBatch() {
    return new Batch(this);
  }

  /** Finds the live task with this id, then those of this application, then those of this name: up to 1,000. */
  public List<TaskInfo> findTasks(String text, int most) {
    int checked = (int) Abi.notNegative(most, "the number of tasks to find");
    return TaskInfo.collect(reader -> Native.findTasks(this, text, checked, reader));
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
    return TaskInfo.collect(reader -> Native.readTask(this, idText, idBytes, reader)).stream().findAny();
  }

  /** Counts one task status. It moves no task. */
  public void countTaskStatus(State state, String source, String reason) {
    Native.countTaskStatus(this, state.id, source, reason);
  }

  /** Counts one message. It looks the type up; {@link #openMessageCounter} is quicker. */
  public void countMessage(String type) {
    Native.countMessage(this, type);
  }

  /** Records one latency. It looks the operation up; {@link #openLatencyTimer} is quicker. */
  public void recordLatency(String operation, Duration latency) {
    Native.recordLatency(this, operation, latency.toNanos());
  }

  /** Sets the number of nodes in a state, which is any name. */
  public void setNodes(String state, long count) {
    Native.setNodes(this, state, count);
  }

  /** Sets the number of frameworks in a state, which is any name. */
  public void setFrameworks(String state, long count) {
    Native.setFrameworks(this, state, count);
  }

  /** Says whether this scheduler leads or stands by. The times of the verdicts stand still while it stands by. */
  public void setLeader(boolean leads) {
    Native.setLeader(this, leads);
  }

  /**
   * Says why a host that mirrors another process has lost sight of it, or with the empty string that it sees it again.
   * Meanwhile times stand still, pages leave the model's gauges out, and the status page gives the reason.
   */
  public void setStale(String reason) {
    Native.setStale(this, reason);
  }

  /**
   * Declares a family, or gives the one that was declared the very same way.
   *
   * @throws SchedMetricsException.Conflict if a name is taken
   */
  public Family declareFamily(Family.Builder family) {
    Packer packed = family.fields.packCopy();
    return new Family(this, Native.declareFamily(
        this, packed.words, packed.data, family.labelNames, family.buckets, family.fractionalBuckets));
  }

  /**
   * Finds a family by its name without the namespace: the host's, a view's, or one of {@code messages_total},
   * {@code latency_seconds}, {@code nodes}, {@code frameworks} and {@code leader}.
   *
   * @throws SchedMetricsException.NotFound if there is none
   */
  public Family findFamily(String name) {
    return new Family(this, Native.findFamily(this, name));
  }

  /** Opens the counter of one type of message. */
  public Counter openMessageCounter(String type) {
    return new Counter(this, Native.openMessageCounter(this, type));
  }

  /** Opens the timer of one operation. */
  public Timer openLatencyTimer(String operation) {
    return new Timer(this, Native.openLatencyTimer(this, operation));
  }

  /** Starts the history, with a record a minute and room for 1,440. */
  public void startHistory() {
    Native.startHistory(this, 0, 0);
  }

  /**
   * Starts the history, or starts it again, with a period of 1 ms or more and room for at most a million records. The
   * first record comes one period from now, and the newest records that fit are kept.
   */
  public void startHistory(Duration period, int capacity) {
    Native.startHistory(this, Abi.positive(period.toNanos(), "the period"), Abi.positive(capacity, "the capacity"));
  }

  /** Stops sampling, and keeps the records. It may be repeated. */
  public void stopHistory() {
    Native.stopHistory(this);
  }

  /**
   * Stores a record with the present time, for a host that samples by itself.
   *
   * @throws SchedMetricsException.NotFound if history was never started
   */
  public void addHistory(long apps, long containers) {
    Native.addHistory(this, apps, containers);
  }

  /**
   * Copies the history, oldest record first.
   *
   * @throws SchedMetricsException.NotFound if history was never started
   */
  public List<HistoryRecord> readHistory() {
    byte[] structs = Native.readHistory(this);
    List<HistoryRecord> records = new ArrayList<>();
    for (int i = 0; structs != null && i < structs.length / Header.HistoryRecord.BYTES; i++) {
      records.add(new HistoryRecord(Reading.of(structs).item(i, Header.HistoryRecord.BYTES)));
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
    Packer packed = options.fields.packCopy();
    return new Exporter(this, Native.startExporter(this, options.address, packed.words, packed.data));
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
    Native.render(this, target, writer, new byte[PageWriter.BUFFER_BYTES]);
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
    PageWriter writer = new PageWriter(Objects.requireNonNull(responder, "responder"), null);
    if (!hasLibrary()) {
      writer.answer(503, NativeLibrary.whyAbsent());
      return;
    }
    Fields request = new Fields(Header.Request.LAYOUT);
    request.point(Header.Request.METHOD, Objects.requireNonNull(method, "the method is null"));
    request.point(Header.Request.TARGET, Objects.requireNonNull(target, "the target is null"));
    request.point(Header.Request.ACCEPT, header.apply("Accept"));
    request.point(Header.Request.ACCEPT_ENCODING, header.apply("Accept-Encoding"));
    request.point(Header.Request.SCRAPE_TIMEOUT, header.apply("X-Prometheus-Scrape-Timeout-Seconds"));
    Packer packed = request.pack();
    try {
      Native.respond(this, packed.words, packed.data, writer, new byte[PageWriter.BUFFER_BYTES]);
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
    Objects.requireNonNull(visitor, "visitor");
    LongConsumer reader = address -> visitor.accept(new Sample(Reading.at(address)));
    Native.visit(this, view.number, reader);
  }

  /**
   * Reads any value of the native page: the sum of the samples that have this whole name and at least these labels. It
   * takes a snapshot, so it costs what a scrape does.
   *
   * @throws SchedMetricsException.NotFound if no sample matches
   */
  public double readSample(String name, Map<String, String> labels) {
    return Native.readSample(this, name, Abi.flatten(labels));
  }

  /** The options of a registry. */
  public static final class Builder {
    private final Fields fields = new Fields(Header.Options.LAYOUT);
    private final Map<String, String> constantLabels = new LinkedHashMap<>();
    private long[] waitBuckets = {};
    private boolean requiresLibrary;
    private Log log;

    Builder() {}

    /** Offers another system's names and pages beside the native ones. */
    public Builder view(View view) {
      fields.setInt(Header.Options.VIEW, Objects.requireNonNull(view, "view").number);
      return this;
    }

    /** Sets the namespace, which starts every name on the native page. The default is {@code sched}. */
    public Builder namePrefix(String namePrefix) {
      fields.point(Header.Options.NAME_PREFIX, Objects.requireNonNull(namePrefix, "namePrefix"));
      return this;
    }

    /** Sets what stands between the segments of a queue's path. The default is a full stop. */
    public Builder separator(String separator) {
      fields.point(Header.Options.SEPARATOR, Objects.requireNonNull(separator, "separator"));
      return this;
    }

    /** Adds a label to every Prometheus sample. There can be 32. */
    public Builder constantLabel(String name, String value) {
      constantLabels.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, "value"));
      return this;
    }

    /** Says whether a parent shows its children's values with its own. On by default. */
    public Builder rollUp(boolean on) {
      fields.setFlag(Header.Options.FLAGS, Header.NO_ROLL_UP, !on);
      return this;
    }

    /** Says whether the view has the families that its system has itself dropped. On by default. */
    public Builder legacyNames(boolean on) {
      fields.setFlag(Header.Options.FLAGS, Header.NO_LEGACY_NAMES, !on);
      return this;
    }

    /** Says whether each queue shows its histograms of runs and of applications' waits. Off by default. */
    public Builder queueHistograms(boolean on) {
      fields.setFlag(Header.Options.FLAGS, Header.QUEUE_HISTOGRAMS, on);
      return this;
    }

    /** Says whether the status page may show tasks' ids and look them up. Off by default. */
    public Builder showTaskIds(boolean on) {
      fields.setFlag(Header.Options.FLAGS, Header.SHOW_TASK_IDS, on);
      return this;
    }

    /** Sets the inclusive upper bounds, rising, of the ledger's histograms. */
    public Builder waitBuckets(Duration... bounds) {
      waitBuckets = Abi.bounds(Abi.nanos(bounds));
      return this;
    }

    /** Makes time stand still at {@code start}, but for {@link Registry#setTime}. No ticker thread starts. */
    public Builder manualClock(Instant start) {
      fields.setLong(Header.Options.START_TIME_NS, Abi.nanos(start));
      fields.setFlag(Header.Options.FLAGS, Header.MANUAL_CLOCK, true);
      return this;
    }

    /** Samples the history from the start, with a record a minute and room for 1,440. */
    public Builder history() {
      fields.setFlag(Header.Options.FLAGS, Header.HISTORY, true);
      return this;
    }

    /** Samples the history from the start. */
    public Builder history(Duration period, int capacity) {
      fields.setLong(Header.Options.HISTORY_PERIOD_NS, Abi.positive(period.toNanos(), "the period"));
      fields.setLong(Header.Options.HISTORY_CAPACITY, Abi.positive(capacity, "the capacity"));
      return history();
    }

    /** Keeps 10-second windows of every histogram. The YARN view does so by itself. */
    public Builder windows() {
      fields.setFlag(Header.Options.FLAGS, Header.WINDOWS, true);
      return this;
    }

    /** Keeps windows of this length. */
    public Builder windows(Duration length) {
      fields.setLong(Header.Options.WINDOW_NS, Abi.positive(length.toNanos(), "the window"));
      return windows();
    }

    /** Sets how long a page waits for pull gauges. The default is a second. */
    public Builder pullTimeout(Duration timeout) {
      fields.setLong(Header.Options.PULL_TIMEOUT_NS, Abi.positive(timeout.toNanos(), "the pull timeout"));
      return this;
    }

    /** Changes a limit. */
    public Builder limit(Limit limit, long most) {
      fields.setLong(limit.offset, Abi.positive(most, "the limit " + limit));
      return this;
    }

    /**
     * Takes the library's few log lines. The listener may run on any thread, and on several at once. What it throws is
     * dropped. Without one, only what bears on a call is logged, to the {@code java.util.logging} logger
     * {@code schedmetrics}: a report that met a limit or lost a detail, and a platform with no library.
     */
    public Builder log(BiConsumer<LogLevel, String> listener) {
      log = new Log(listener);
      return this;
    }

    /** Says whether {@link #build} fails on a platform with no native library. Off by default. */
    public Builder requireLibrary(boolean on) {
      requiresLibrary = on;
      return this;
    }

    /**
     * Makes the registry. The first call loads the native library. On a platform that has none, such as macOS, it logs
     * so once and gives a registry that does nothing.
     *
     * @throws UnsatisfiedLinkError if there is a library and it cannot be loaded, with what was tried
     */
    public Registry build() {
      Warnings warnings = new Warnings(log);
      NativeLibrary.load();
      if (!NativeLibrary.isLoaded) {
        if (requiresLibrary) {
          throw new UnsatisfiedLinkError(NativeLibrary.whyAbsent());
        }
        NativeLibrary.sayOnceWhyAbsent(warnings);
      }
      Packer packed = fields.packCopy();
      String[] labels = Abi.flatten(constantLabels);
      return new Registry(Native.newRegistry(packed.words, packed.data, labels, waitBuckets, log), warnings);
    }
  }
}
