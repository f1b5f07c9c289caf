package schedmetrics.yarn;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.yarn.ams.ApplicationMasterServiceContext;
import org.apache.hadoop.yarn.ams.ApplicationMasterServiceProcessor;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterResponse;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterResponse;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;

/**
 * Starts a wait at the moment of its ask, rather than at {@link Monitor}'s next poll. List it in
 * {@code yarn.resourcemanager.application-master-service.processors}. Without the monitor it only passes calls on.
 */
public final class AskListener implements ApplicationMasterServiceProcessor {
  private ApplicationMasterServiceProcessor next;

  @Override
  public void init(ApplicationMasterServiceContext context, ApplicationMasterServiceProcessor nextProcessor) {
    next = nextProcessor;
  }

  @Override
  public void registerApplicationMaster(ApplicationAttemptId attempt, RegisterApplicationMasterRequest request,
      RegisterApplicationMasterResponse response) throws IOException, YarnException {
    next.registerApplicationMaster(attempt, request, response);
  }

  @Override
  public void allocate(ApplicationAttemptId attempt, AllocateRequest request, AllocateResponse response)
      throws YarnException {
    next.allocate(attempt, request, response);
    Hooks.onEvent(term -> {
      Set<SchedulerRequestKey> keys = new HashSet<>();
      request.getAskList().forEach(ask -> keys.add(SchedulerRequestKey.create(ask)));
      request.getSchedulingRequests().forEach(ask -> keys.add(SchedulerRequestKey.create(ask)));
      boolean resizes = !request.getUpdateRequests().isEmpty();
      term.withApplication(attempt.getApplicationId(), application -> application.asked(keys, resizes));
    });
  }

  @Override
  public void finishApplicationMaster(ApplicationAttemptId attempt, FinishApplicationMasterRequest request,
      FinishApplicationMasterResponse response) {
    next.finishApplicationMaster(attempt, request, response);
  }
}
