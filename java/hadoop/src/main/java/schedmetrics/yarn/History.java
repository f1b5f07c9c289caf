package schedmetrics.yarn;

import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ahs.RMApplicationHistoryWriter;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;

/** Hears of every ending on its way to Hadoop's history writer, which no property keeps them from. */
final class History extends RMApplicationHistoryWriter {
  private final RMApplicationHistoryWriter next;

  private History(RMApplicationHistoryWriter next) {
    this.next = next;
  }

  /** A writer outlives failovers, so it is wrapped once. Hadoop starts and stops the one that it made. */
  static void install(RMContext context) {
    if (!(context.getRMApplicationHistoryWriter() instanceof History)) {
      context.setRMApplicationHistoryWriter(new History(context.getRMApplicationHistoryWriter()));
    }
  }

  @Override
  public void containerStarted(RMContainer container) {
    Hooks.onEvent(term -> {
      if (!term.publishesGrants()) {
        term.withContainer(container, Application::named);
      }
    });
    next.containerStarted(container);
  }

  @Override
  public void containerFinished(RMContainer container) {
    Hooks.onEvent(term -> term.withContainer(container, Application::released));
    next.containerFinished(container);
  }

  @Override
  public void applicationStarted(RMApp app) {
    next.applicationStarted(app);
  }

  @Override
  public void applicationFinished(RMApp app, RMAppState state) {
    Hooks.onEvent(term -> term.finished(app, state));
    next.applicationFinished(app, state);
  }

  @Override
  public void applicationAttemptStarted(RMAppAttempt attempt) {
    next.applicationAttemptStarted(attempt);
  }

  @Override
  public void applicationAttemptFinished(RMAppAttempt attempt, RMAppAttemptState state) {
    next.applicationAttemptFinished(attempt, state);
  }
}
