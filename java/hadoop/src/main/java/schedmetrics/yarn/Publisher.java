package schedmetrics.yarn;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.metrics.SystemMetricsPublisher;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;

/**
 * Hears of grants on their way to Hadoop's own publisher. It is a proxy so that it also passes on what a vendor
 * or a later Hadoop adds to the interface.
 */
final class Publisher implements InvocationHandler {
  private final SystemMetricsPublisher next;

  private Publisher(SystemMetricsPublisher next) {
    this.next = next;
  }

  /** A publisher outlives failovers, so it is wrapped once. */
  static void install(RMContext context) {
    SystemMetricsPublisher present = context.getSystemMetricsPublisher();
    if (Proxy.isProxyClass(present.getClass()) && Proxy.getInvocationHandler(present) instanceof Publisher) {
      return;
    }
    Class<SystemMetricsPublisher> type = SystemMetricsPublisher.class;
    Object proxy = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new Publisher(present));
    context.setSystemMetricsPublisher(type.cast(proxy));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    Hooks.onEvent(term -> {
      if (method.getName().equals("containerCreated") && term.publishesGrants()) {
        term.withContainer((RMContainer) arguments[0], Application::granted);
      }
    });
    try {
      return method.invoke(next, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }
}
