import java.util.HashSet;
import java.util.List;
import java.util.Set;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.ResourceSet;

/** Turns a log's names of queues, partitions and resource types into the registry's, registering what is new. */
final class Names {
  private static final String CLUSTER = "-";

  private final Registry registry;
  /** The names that were declared, which outlast a removal. */
  private final Set<String> partitions = new HashSet<>();
  private final Set<String> removedPartitions = new HashSet<>();

  Names(Registry registry) {
    this.registry = registry;
  }

  void declarePartition(String name) {
    Syntax.require(!name.contains("/"), "the partition's name \"" + name + "\" has a /");
    registerPartition(name);
    partitions.add(name);
  }

  private Queue registerPartition(String name) {
    removedPartitions.remove(name);
    return registry.registerPartition(name);
  }

  /** The declared partition that a queue's name starts with, or null. */
  private String partitionOf(String name) {
    int slash = name.indexOf('/');
    return slash >= 0 && partitions.contains(name.substring(0, slash)) ? name.substring(0, slash) : null;
  }

  private static String pathInPartition(String name) {
    return name.substring(name.indexOf('/') + 1);
  }

  Queue queue(String name) {
    String partition = partitionOf(name);
    if (partition == null) {
      return name.equals(CLUSTER) ? registry.cluster() : registry.registerQueue(name);
    }
    Queue top = registerPartition(partition);
    return pathInPartition(name).isEmpty() ? top : top.registerQueue(pathInPartition(name));
  }

  void requireTop(String name) {
    boolean isTop = name.equals(CLUSTER) || partitionOf(name) != null && pathInPartition(name).isEmpty();
    Syntax.require(isTop, "\"" + name + "\" is neither - nor a declared partition's NAME/");
  }

  void remove(String name) {
    Syntax.require(!name.equals(CLUSTER), "the cluster cannot be removed");
    String partition = partitionOf(name);
    if (partition == null) {
      registry.removeQueue(name);
    } else if (pathInPartition(name).isEmpty()) {
      registry.removePartition(partition);
      removedPartitions.add(partition);
    } else if (!removedPartitions.contains(partition)) {
      registerPartition(partition).removeQueue(pathInPartition(name));
    }
  }

  ResourceSet amounts(List<String> fields) {
    ResourceSet amounts = new ResourceSet();
    for (String field : fields) {
      String[] parts = Syntax.splitAmount(field);
      amounts.add(registry.registerResource(parts[0]), Syntax.amount(parts[0], parts[1]));
    }
    return amounts;
  }
}
