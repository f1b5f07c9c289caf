# promtool test rules monitoring/alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a queue that stays starved, but not one that is so now and then, nor a standby's
    interval: 1m
    input_series:
      - {series: 'sched_queue_starved_seconds_total{instance="a", queue="always"}', values: 0+60x30}
      - {series: 'sched_queue_starved_seconds_total{instance="a", queue="at_times"}', values: 0+30x30}
      - {series: 'sched_queue_starved_seconds_total{instance="standby", queue="always"}', values: 0+60x30}
      - {series: 'sched_leader{instance="standby"}', values: 0x40}
    alert_rule_test:
      - {alertname: SchedulerQueueStarved, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerQueueStarved
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, queue: always}
            exp_annotations: {summary: "always has work pending while below its guarantee."}

  - name: an old wait is named in its own queue, or in a cluster without queues
    interval: 1m
    input_series:
      - {series: 'sched_queue_info{instance="a", queue="root"}', values: 1x30}
      - {series: 'sched_queue_info{instance="a", queue="root.x", parent="root"}', values: 1x30}
      - {series: 'sched_queue_info{instance="a", queue="root.y", parent="root"}', values: 1x30}
      - {series: 'sched_queue_info{instance="a", queue="root.young", parent="root"}', values: 1x30}
      - {series: 'sched_queue_oldest_wait_seconds{instance="a", queue="root"}', values: 7200x30}
      - {series: 'sched_queue_oldest_wait_seconds{instance="a", queue="root.x"}', values: 7200x30}
      - {series: 'sched_queue_oldest_wait_seconds{instance="a", queue="root.y"}', values: 3660x30}
      - {series: 'sched_queue_oldest_wait_seconds{instance="a", queue="root.young"}', values: 3500x30}
      - {series: 'sched_oldest_wait_seconds{instance="a"}', values: 7200x30}
      - {series: 'sched_oldest_wait_seconds{instance="flat"}', values: 7200x30}
      - {series: 'sched_oldest_wait_seconds{instance="standby"}', values: 7200x30}
      - {series: 'sched_leader{instance="standby"}', values: 0x40}
    alert_rule_test:
      - {alertname: SchedulerOldWait, eval_time: 4m, exp_alerts: []}
      - alertname: SchedulerOldWait
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, queue: root.x}
            exp_annotations: {summary: "A task in root.x has waited 2h 0m 0s."}
          - exp_labels: {severity: warning, instance: a, queue: root.y}
            exp_annotations: {summary: "A task in root.y has waited 1h 1m 0s."}
          - exp_labels: {severity: warning, instance: flat}
            exp_annotations: {summary: "A task in the cluster has waited 2h 0m 0s."}

  - name: pending tasks or resources without allocations, but not a busy or an idle scheduler
    interval: 1m
    input_series:
      - {series: 'sched_allocations_total{instance="tasks"}', values: 7x30}
      - {series: 'sched_allocations_total{instance="resources"}', values: 0x30}
      - {series: 'sched_allocations_total{instance="busy"}', values: 0+1x30}
      - {series: 'sched_allocations_total{instance="idle"}', values: 7x30}
      - {series: 'sched_allocations_total{instance="standby"}', values: 0x30}
      - {series: 'sched_tasks{instance="tasks", state="pending"}', values: 3x30}
      - {series: 'sched_tasks{instance="busy", state="pending"}', values: 3x30}
      - {series: 'sched_tasks{instance="idle", state="pending"}', values: 0x30}
      - {series: 'sched_tasks{instance="standby", state="pending"}', values: 3x30}
      - {series: 'sched_resource{instance="resources", state="pending", resource="cpu"}', values: 2x30}
      - {series: 'sched_leader{instance="standby"}', values: 0x40}
    alert_rule_test:
      - {alertname: SchedulerNotAllocating, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerNotAllocating
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: tasks}
            exp_annotations: {summary: "Work is pending and nothing is being allocated."}
          - exp_labels: {severity: critical, instance: resources}
            exp_annotations: {summary: "Work is pending and nothing is being allocated."}

  - name: many failures, but not a few, nor kills, nor failures in a trickle
    interval: 1m
    input_series:
      - {series: 'sched_tasks_entered_total{instance="bad", state="finished"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="bad", state="failed"}', values: 0+4x40}
      - {series: 'sched_tasks_entered_total{instance="bad", state="lost"}', values: 0+1x40}
      - {series: 'sched_tasks_entered_total{instance="good", state="finished"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="good", state="killed"}', values: 0+20x40}
      - {series: 'sched_tasks_entered_total{instance="good", state="failed"}', values: 0+2x40}
      - {series: 'sched_tasks_entered_total{instance="trickle", state="failed"}', values: 0+1x40}
    alert_rule_test:
      - {alertname: SchedulerHighFailureRatio, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerHighFailureRatio
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: "50% of the tasks that end have failed or were lost."}

  - name: a slow operation, but not one with a rare slow run
    interval: 1m
    input_series:
      - {series: 'sched_latency_seconds_bucket{operation="slow", le="1"}', values: 0+98x30}
      - {series: 'sched_latency_seconds_bucket{operation="slow", le="5"}', values: 0+100x30}
      - {series: 'sched_latency_seconds_bucket{operation="slow", le="+Inf"}', values: 0+100x30}
      - {series: 'sched_latency_seconds_bucket{operation="quick", le="1"}', values: 0+999x30}
      - {series: 'sched_latency_seconds_bucket{operation="quick", le="5"}', values: 0+1000x30}
      - {series: 'sched_latency_seconds_bucket{operation="quick", le="+Inf"}', values: 0+1000x30}
    alert_rule_test:
      - {alertname: SchedulerSlow, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, operation: slow}
            exp_annotations: {summary: "The 99th percentile of slow is 3s."}

  - name: no leader or two in a cluster, but not a quick failover
    interval: 1m
    input_series:
      - {series: 'sched_leader{cluster="failover", instance="a"}', values: 1x4 0x15}
      - {series: 'sched_leader{cluster="failover", instance="b"}', values: 0x5 1x14}
      - {series: 'sched_leader{cluster="none", instance="a"}', values: 1x4 0x15}
      - {series: 'sched_leader{cluster="none", instance="b"}', values: 0x20}
      - {series: 'sched_leader{cluster="down", instance="a"}', values: 1x4 stale}
      - {series: 'sched_leader{cluster="two", instance="a"}', values: 1x20}
      - {series: 'sched_leader{cluster="two", instance="b"}', values: 0x4 1x15}
    alert_rule_test:
      - {alertname: SchedulerNoLeader, eval_time: 5m, exp_alerts: []}
      - {alertname: SchedulerSeveralLeaders, eval_time: 5m, exp_alerts: []}
      - alertname: SchedulerNoLeader
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: none}
            exp_annotations: {summary: "No scheduler says that it leads."}
          - exp_labels: {severity: critical, cluster: down}
            exp_annotations: {summary: "No scheduler says that it leads."}
      - alertname: SchedulerSeveralLeaders
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: two}
            exp_annotations: {summary: "2 schedulers say that they lead."}

  - name: any refusal, but unknown ids only if they keep coming
    interval: 1m
    input_series:
      - {series: 'sched_refused_total{reason="max_queues"}', values: 0x4 1x90}
      - {series: 'sched_refused_total{reason="invalid_path"}', values: 0x90}
      - {series: 'sched_refused_total{reason="unknown_task"}', values: 0+5x90}
      - {series: 'sched_refused_total{reason="unknown_app"}', values: 0+5x10 50x80}
    alert_rule_test:
      - alertname: SchedulerMetricsRefused
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, reason: max_queues}
            exp_annotations: {summary: "Calls were refused (max_queues), so the metrics are incomplete."}
      - {alertname: SchedulerMetricsRefused, eval_time: 30m, exp_alerts: []}
      - {alertname: SchedulerMetricsUnknownIds, eval_time: 30m, exp_alerts: []}
      - alertname: SchedulerMetricsUnknownIds
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: info, reason: unknown_task}
            exp_annotations: {summary: "Endings keep coming for ids that were never reported live (unknown_task)."}

  - name: a limit that is nearly used up
    interval: 1m
    input_series:
      - {series: 'sched_library_limit{limit="queues"}', values: 100x20}
      - {series: 'sched_library_used{limit="queues"}', values: 90x20}
      - {series: 'sched_library_limit{limit="tasks"}', values: 100x20}
      - {series: 'sched_library_used{limit="tasks"}', values: 70x20}
    alert_rule_test:
      - {alertname: SchedulerMetricsNearLimit, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerMetricsNearLimit
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: info, limit: queues}
            exp_annotations: {summary: "90% of max_queues is in use."}
