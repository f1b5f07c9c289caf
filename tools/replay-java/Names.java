import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import schedmetrics.Dimension;
import schedmetrics.Queue;
import schedmetrics.Registry;
import schedmetrics.ResourceSet;

/** Turns a log's names of queues, partitions and resource types into the registry's, registering what is new. */
final class Names {
  private static final String CLUSTER = "-";

  final Map<String, Dimension> dimensions = new HashMap<>();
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

  private boolean isTop(String name) {
    return name.equals(CLUSTER) || partitionOf(name) != null && pathInPartition(name).isEmpty();
  }

  void requireTop(String name) {
    Syntax.require(isTop(name), "\"" + name + "\" is neither - nor a declared partition's NAME/");
  }

  /** Registers a declared partition again, if it was removed. */
  void requirePartition(String name) {
    Syntax.require(partitions.contains(name), "\"" + name + "\" is not a declared partition");
    registerPartition(name);
  }

  private String path(String name) {
    return partitionOf(name) == null ? name : pathInPartition(name);
  }

  /** The top that a queue is under. It is empty for a removed partition, which stays removed. */
  private Optional<Queue> topOf(String name) {
    String partition = partitionOf(name);
    if (partition == null) {
      return Optional.of(registry.cluster());
    }
    return removedPartitions.contains(partition) ? Optional.empty() : Optional.of(registerPartition(partition));
  }

  void remove(String name) {
    Syntax.require(!name.equals(CLUSTER), "the cluster cannot be removed");
    if (isTop(name)) {
      registry.removePartition(partitionOf(name));
      removedPartitions.add(partitionOf(name));
    } else {
      topOf(name).filter(top -> top.findQueue(path(name)).isPresent()).ifPresent(top -> top.removeQueue(path(name)));
    }
  }

  void rename(String name, String newName) {
    Syntax.require(!isTop(name), "the cluster and a partition's top cannot be renamed");
    Syntax.require(!isTop(newName) && Objects.equals(partitionOf(name), partitionOf(newName)),
        "\"" + newName + "\" is not a queue of the same partition as \"" + name + "\"");
    topOf(name).flatMap(top -> top.findQueue(path(name))).ifPresent(queue -> queue.rename(path(newName)));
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
