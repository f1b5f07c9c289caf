package schedmetrics.yarn;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.BiConsumer;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.metrics.SystemMetricsPublisher;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;

/**
 * Hears of grants and endings on their way to Hadoop's own publisher. It is a proxy so that it also passes on what a
 * vendor or a later Hadoop adds to the interface.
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
    String needed = YarnConfiguration.APPLICATION_HISTORY_SAVE_NON_AM_CONTAINER_META_INFO;
    if (!context.getYarnConfiguration().getBoolean(needed, true)) {
      Hooks.LOG.warn("schedmetrics cannot count containers' grants, waits and endings while {} is false", needed);
    }
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    Hooks.onEvent(term -> hear(term, method.getName(), arguments));
    try {
      return method.invoke(next, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }

  private static void hear(Term term, String event, Object[] arguments) {
    switch (event) {
      case "containerCreated":
        forContainer(term, (RMContainer) arguments[0], Application::granted);
        break;
      case "containerFinished":
        forContainer(term, (RMContainer) arguments[0], Application::released);
        break;
      case "appFinished":
        term.finished((RMApp) arguments[0], (RMAppState) arguments[1]);
        break;
      default:
        break;
    }
  }

  private static void forContainer(Term term, RMContainer container, BiConsumer<Application, RMContainer> handler) {
    if (Application.isGuaranteed(container)) {
      ApplicationId id = container.getApplicationAttemptId().getApplicationId();
      term.withApplication(id, application -> handler.accept(application, container));
    }
  }
}
