import java.util.Arrays;
import schedmetrics.Phase;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.ResourceSet;
import schedmetrics.SchedMetricsException;
import schedmetrics.State;
import schedmetrics.StateKind;

/** Turns events into calls. */
final class Events {
  private static final int ANY = Integer.MAX_VALUE;

  private final Registry registry;
  /** The fields after the time: the event's name, then its arguments. */
  private String[] event;

  Events(Registry registry) {
    this.registry = registry;
  }

  void apply(String[] fields) {
    try {
      registry.setTime(EventLog.time(fields[0]));
    } catch (SchedMetricsException refusal) {
      throw new IllegalArgumentException("the time " + fields[0] + " is refused: " + refusal.getMessage(), refusal);
    }
    EventLog.require(fields.length > 1, "there is a time but no event");
    event = Arrays.copyOfRange(fields, 1, fields.length);
    switch (event[0]) {
      case "task":
        expect(" ID QUEUE STATE [TYPE=AMOUNT ...]", 3, ANY);
        State taskState = registry.findState(StateKind.TASK, event[3]);
        ResourceSet resources = amounts(4, taskState);
        queue(event[2], taskState).reportTask(event[1], taskState, resources);
        break;
      case "app":
        expect(" ID QUEUE STATE", 3, 3);
        State appState = registry.findState(StateKind.APP, event[3]);
        queue(event[2], appState).reportApp(event[1], appState);
        break;
      case "set":
        expect(" QUEUE STATE [TYPE=AMOUNT ...]", 2, ANY);
        State replaced = registry.findState(StateKind.RESOURCES, event[2]);
        queue(event[1], replaced).setResources(replaced, amounts(3, replaced));
        break;
      case "add":
        expect(" QUEUE STATE TYPE=AMOUNT ...", 3, ANY);
        State changed = registry.findState(StateKind.RESOURCES, event[2]);
        queue(event[1], changed).addResources(changed, amounts(3, changed));
        break;
      case "remove":
        expect(" QUEUE", 1, 1);
        EventLog.require(!event[1].equals("-"), "the cluster cannot be removed");
        registry.removeQueue(event[1]);
        break;
      case "status":
        expect(" STATE SOURCE REASON", 3, 3);
        registry.countTaskStatus(registry.findState(StateKind.TASK, event[1]), event[2], event[3]);
        break;
      case "message":
        expect(" TYPE", 1, 1);
        registry.countMessage(event[1]);
        break;
      case "latency":
        expect(" OPERATION NANOSECONDS", 2, 2);
        registry.recordLatency(event[1], EventLog.latency(event[2]));
        break;
      case "tick":
        expect("", 0, 0);
        break;
      default:
        throw new IllegalArgumentException("unknown event \"" + event[0] + "\"");
    }
  }

  private void expect(String form, int fewest, int most) {
    int arguments = event.length - 1;
    EventLog.require(fewest <= arguments && arguments <= most, "expected TIME " + event[0] + form);
  }

  /** An ending is counted in the last known queue, so it goes through the cluster and registers nothing. */
  private Queue queue(String path, State state) {
    return path.equals("-") || state.phase() == Phase.ENDED ? registry.cluster() : registry.registerQueue(path);
  }

  /** An ending's amounts are only checked for their form. */
  private ResourceSet amounts(int first, State state) {
    ResourceSet amounts = new ResourceSet();
    for (String field : Arrays.copyOfRange(event, first, event.length)) {
      double amount = EventLog.amount(field);
      if (state.phase() != Phase.ENDED) {
        amounts.add(registry.registerResource(field.substring(0, field.lastIndexOf('='))), amount);
      }
    }
    return amounts;
  }
}
