import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import schedmetrics.App;
import schedmetrics.Node;
import schedmetrics.Phase;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.Resource;
import schedmetrics.ResourceSet;
import schedmetrics.State;
import schedmetrics.StateKind;
import schedmetrics.Task;

/** The events of tasks, applications and nodes. */
final class Ledger {
  private final Registry registry;
  private final Names names;
  private final Task task = new Task();
  /** Zero before the first mark. */
  private long lastMark;

  Ledger(Registry registry, Names names) {
    this.registry = registry;
    this.names = names;
  }

  /** An ending is counted in the last known queue, so it goes through the cluster and registers nothing. */
  private Queue queue(String name, State state) {
    return state.phase() == Phase.ENDED ? registry.cluster() : names.queue(name);
  }

  void task(String id, String queue, String stateName, List<String> fields) {
    State state = registry.findState(StateKind.TASK, stateName);
    task.clear().id(id).state(state);
    Map<Boolean, List<String>> byEquals = fields.stream().collect(Collectors.partitioningBy(it -> it.contains("=")));
    if (state.phase() == Phase.ENDED) {
      // Only their form is checked.
      byEquals.get(true).stream().map(Syntax::splitAmount).forEach(parts -> Syntax.amount(parts[0], parts[1]));
    } else {
      task.resources(names.amounts(byEquals.get(true)));
    }
    Syntax.keys("task", byEquals.get(false)).forEach(this::setTaskKey);
    queue(queue, state).reportTask(task);
  }

  private void setTaskKey(String key, String value) {
    switch (key) {
      case "as":
        task.heldAs(registry.findState(StateKind.RESOURCES, value));
        break;
      case "count":
        task.count(Syntax.count(key, value));
        break;
      case "together":
        task.together(Syntax.yes(value));
        break;
      case "from":
        task.from(value);
        break;
      case "waited":
        task.waited(Syntax.seconds(key, value));
        break;
      case "existing":
        task.existing(Syntax.yes(value));
        break;
      case "cause":
        task.cause(registry.findCause(value));
        break;
      case "by":
        task.by(value);
        break;
      case "kept":
        task.kept(Syntax.yes(value));
        break;
      case "restored":
        task.restored(Syntax.seconds(key, value));
        break;
      default:
        if (names.dimensions.containsKey(key)) {
          task.dimension(names.dimensions.get(key), value);
        } else {
          setYieldingKey(key, value);
        }
    }
  }

  /** A dimension may have the name of one of these keys, as {@code app} often is, and then takes it. */
  private void setYieldingKey(String key, String value) {
    switch (key) {
      case "app":
        task.app(value);
        break;
      case "name":
        task.name(value);
        break;
      case "note":
        task.note(value);
        break;
      case "spread":
        task.spread(Syntax.yes(value));
        break;
      case "spared":
        task.spared(Syntax.yes(value));
        break;
      case "listed":
        task.mark(Syntax.yes(value) ? lastMark : 0);
        break;
      default:
        throw new IllegalArgumentException("\"" + key + "\" is neither a key of a task nor a declared dimension");
    }
  }

  void app(String id, String queue, String stateName, List<String> fields) {
    State state = registry.findState(StateKind.APP, stateName);
    App app = new App().id(id).state(state);
    Syntax.knownKeys("app", fields, "waited", "existing", "listed").forEach((key, value) -> {
      if (key.equals("waited")) {
        app.waited(Syntax.seconds(key, value));
      } else if (key.equals("listed")) {
        app.mark(Syntax.yes(value) ? lastMark : 0);
      } else {
        app.existing(Syntax.yes(value));
      }
    });
    queue(queue, state).reportApp(app);
  }

  void node(String id, String top, String state, List<String> fields) {
    names.requireTop(top);
    ResourceSet free = new ResourceSet();
    ResourceSet capacity = new ResourceSet();
    Map<Boolean, List<String>> byForm =
        fields.stream().collect(Collectors.partitioningBy(it -> it.contains("=") || !it.contains(":")));
    String also = Syntax.knownKeys("node", byForm.get(false), "also").get("also");
    String[] partitions = also == null ? new String[0] : also.split(",", -1);
    Arrays.stream(partitions).forEach(names::requirePartition);
    for (String field : byForm.get(true)) {
      String[] parts = Syntax.splitAmount(field);
      String[] amounts = parts[1].split("/", 2);
      if (amounts.length < 2) {
        throw Syntax.isNot("the amount", parts[1], "FREE/CAPACITY of " + parts[0]);
      }
      Resource type = registry.registerResource(parts[0]);
      free.add(type, Syntax.amount(parts[0], amounts[0]));
      capacity.add(type, Syntax.amount(parts[0], amounts[1]));
    }
    names.queue(top).reportNode(new Node().id(id).state(state).free(free).capacity(capacity).also(partitions));
  }

  void mark() {
    lastMark = registry.mark();
  }

  /** The ending may be null. Before the first mark only the words are checked. */
  void sweep(String queue, String what, String endingName) {
    if (Syntax.oneOf(what, "task", "app", "node").equals("node")) {
      Syntax.require(endingName == null, "a sweep of nodes takes no state");
      names.requireTop(queue);
    }
    StateKind kind = what.equals("task") ? StateKind.TASK : StateKind.APP;
    State ending = endingName == null ? null : registry.findState(kind, endingName);
    if (lastMark == 0) {
      return;
    }
    if (what.equals("task")) {
      names.queue(queue).sweepTasks(lastMark, ending);
    } else if (what.equals("app")) {
      names.queue(queue).sweepApps(lastMark, ending);
    } else {
      names.queue(queue).sweepNodes(lastMark);
    }
  }
}
