import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import schedmetrics.CauseKind;
import schedmetrics.Dimension;
import schedmetrics.Phase;
import schedmetrics.Registry;
import schedmetrics.Resource;
import schedmetrics.SchedMetricsException;
import schedmetrics.State;
import schedmetrics.StateKind;

/** Turns events into calls. */
final class Events {
  private static final int ANY = Integer.MAX_VALUE;
  private static final List<Phase> TASK_PHASES = Arrays.asList(Phase.WAITING, Phase.HOLDING, Phase.PAUSED, Phase.ENDED);

  private final Registry registry;
  private final Names names;
  private final Map<String, Runnable> handlers = new HashMap<>();
  /** The fields after the time and the event's name. */
  private List<String> arguments;

  Events(Registry registry) {
    this.registry = registry;
    names = new Names(registry);
    Ledger ledger = new Ledger(registry, names);
    on("task ID QUEUE STATE [TYPE=AMOUNT ...] [KEY:VALUE ...]", 3, ANY,
        () -> ledger.task(at(0), at(1), at(2), from(3)));
    on("app ID QUEUE STATE [waited:SECONDS] [existing:yes] [listed:yes]", 3, 6,
        () -> ledger.app(at(0), at(1), at(2), from(3)));
    on("set QUEUE STATE [TYPE=AMOUNT ...]", 2, ANY,
        () -> names.queue(at(0)).setResources(resourceSet(at(1)), names.amounts(from(2))));
    on("add QUEUE STATE TYPE=AMOUNT ...", 3, ANY,
        () -> names.queue(at(0)).addResources(resourceSet(at(1)), names.amounts(from(2))));
    on("remove QUEUE", 1, 1, () -> names.remove(at(0)));
    on("rename QUEUE NEW", 2, 2, () -> names.rename(at(0), at(1)));
    on("node ID TOP STATE [TYPE=FREE/CAPACITY ...] [also:NAME,NAME]", 3, ANY,
        () -> ledger.node(at(0), at(1), at(2), from(3)));
    on("unnode ID", 1, 1, () -> registry.removeNode(at(0)));
    on("mark", 0, 0, ledger::mark);
    on("sweep QUEUE task|app [STATE], or TIME sweep TOP node", 2, 3,
        () -> ledger.sweep(at(0), at(1), arguments.size() > 2 ? at(2) : null));
    on("leader 0|1", 1, 1, () -> registry.setLeader(Syntax.oneOf(at(0), "0", "1").equals("1")));
    on("status STATE SOURCE REASON", 3, 3,
        () -> registry.countTaskStatus(registry.findState(StateKind.TASK, at(0)), at(1), at(2)));
    on("message TYPE", 1, 1, () -> registry.countMessage(at(0)));
    on("latency OPERATION NANOSECONDS", 2, 2, () -> registry.recordLatency(at(0), Syntax.latency(at(1))));
    on("tick", 0, 0, () -> {});
    on("state NAME waiting|holding|paused|ended", 2, 2,
        () -> registry.declareState(StateKind.TASK, at(0), Syntax.constant(at(1), TASK_PHASES)));
    on("cause NAME eligible|limited", 2, 2,
        () -> registry.declareCause(at(0), Syntax.constant(at(1), Arrays.asList(CauseKind.values()))));
    on("dimension NAME [rows:N] [waits:yes]", 1, 3, this::declareDimension);
    on("ignore TYPE", 1, 1, () -> registry.declareResource(Resource.builder(at(0)).ignored(true)));
    on("partition NAME", 1, 1, () -> names.declarePartition(at(0)));
    on("shape NAME TYPE=AMOUNT ...", 2, ANY, () -> registry.declareShape(at(0), names.amounts(from(1))));
  }

  /** Adds the event that the form starts with. */
  private void on(String form, int fewestArguments, int mostArguments, Runnable call) {
    String expected = "expected TIME " + form;
    handlers.put(form.split(" ")[0], () -> {
      Syntax.require(fewestArguments <= arguments.size() && arguments.size() <= mostArguments, expected);
      call.run();
    });
  }

  void apply(String[] fields) {
    try {
      registry.setTime(Syntax.time(fields[0]));
    } catch (SchedMetricsException refusal) {
      throw new IllegalArgumentException("the time " + fields[0] + " is refused: " + refusal.getMessage(), refusal);
    }
    Syntax.require(fields.length > 1, "there is a time but no event");
    Syntax.require(handlers.containsKey(fields[1]), "unknown event \"" + fields[1] + "\"");
    arguments = Arrays.asList(fields).subList(2, fields.length);
    handlers.get(fields[1]).run();
  }

  private String at(int index) {
    return arguments.get(index);
  }

  private List<String> from(int index) {
    return arguments.subList(index, arguments.size());
  }

  private State resourceSet(String name) {
    return registry.findState(StateKind.RESOURCES, name);
  }

  private void declareDimension() {
    Map<String, String> keys = Syntax.knownKeys("dimension", from(1), "rows", "waits");
    Dimension.Builder dimension = Dimension.builder(at(0)).waits(Syntax.yes(keys.getOrDefault("waits", "no")));
    if (keys.containsKey("rows")) {
      dimension.rows(Syntax.count("rows", keys.get("rows")));
    }
    names.dimensions.put(at(0), registry.declareDimension(dimension));
  }
}
