package schedmetrics.yarn;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator;
import org.apache.hadoop.yarn.util.resource.ResourceCalculator;
import schedmetrics.Registry;
import schedmetrics.Resource;
import schedmetrics.ResourceSet;

/** Converts YARN's resources. Types keep their names, and amounts their units. */
final class ResourceTypes {
  private static final double BYTES_PER_MB = 1 << 20;

  private final Registry registry;
  private final boolean memoryAlone;
  private final Map<String, Resource> declared = new ConcurrentHashMap<>();

  ResourceTypes(Registry registry, ResourceCalculator calculator) {
    this.registry = registry;
    memoryAlone = calculator instanceof DefaultResourceCalculator;
  }

  ResourceSet amounts(org.apache.hadoop.yarn.api.records.Resource resource) {
    ResourceSet set = new ResourceSet();
    for (ResourceInformation type : resource.getResources()) {
      if (type.getValue() != 0) {
        set.add(declared(type), type.getValue());
      }
    }
    return set;
  }

  /** Keeps a 0, which is in force, and leaves out the types that the scheduler does not hold to any bound. */
  ResourceSet setting(org.apache.hadoop.yarn.api.records.Resource resource) {
    ResourceSet set = new ResourceSet();
    for (ResourceInformation type : resource.getResources()) {
      if (!isIgnored(type.getName())) {
        set.add(declared(type), type.getValue());
      }
    }
    return set;
  }

  private boolean isIgnored(String name) {
    return memoryAlone && !name.equals(ResourceInformation.MEMORY_URI);
  }

  private Resource declared(ResourceInformation type) {
    Resource known = declared.get(type.getName());
    return known != null ? known : declared.computeIfAbsent(type.getName(), name -> declare(name, type.getUnits()));
  }

  private Resource declare(String name, String units) {
    Resource.Builder builder = Resource.builder(name).ignored(isIgnored(name));
    if (name.equals(ResourceInformation.MEMORY_URI)) {
      builder.unit("bytes").scale(BYTES_PER_MB);
    } else {
      builder.unit(name.equals(ResourceInformation.VCORES_URI) ? "cores" : units);
    }
    return registry.declareResource(builder);
  }
}
