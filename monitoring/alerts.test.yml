# promtool test rules monitoring/alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a queue that stays starved, but not one that is so now and then, nor a standby's
    interval: 1m
    input_series:
      - {series: 'sched_queue_starved_seconds_total{instance="a:1", queue="R&D", partition="gpu"}', values: 0+60x30}
      - {series: 'sched_queue_starved_seconds_total{instance="a:1", queue="at_times"}', values: 0+30x30}
      - {series: 'sched_queue_starved_seconds_total{instance="standby", queue="always"}', values: 0+60x30}
      - {series: 'sched_start_time_seconds{instance="a:1"}', values: 0x30}
      - {series: 'sched_start_time_seconds{instance="standby"}', values: 0x30}
      - {series: 'sched_leader{instance="standby"}', values: 0x40}
    alert_rule_test:
      - {alertname: SchedulerQueueStarved, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerQueueStarved
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, queue: R&D, partition: gpu}
            exp_annotations:
              summary: "R&D in gpu has work waiting that would fit inside its guarantee."
              status_page: "http://a:1/#queue=R%26D&partition=gpu"

  - name: a starved queue fires all through a failover, whose new leader knows no ages, and resolves once it is served
    interval: 1m
    input_series:
      - {series: 'sched_leader{instance="a"}', values: 1x30 stale}
      - {series: 'sched_queue_starved_seconds_total{instance="a", queue="q"}', values: 0+60x30 stale}
      - {series: 'sched_queue_oldest_wait_seconds{instance="a", queue="q"}', values: 0+60x30 stale}
      - {series: 'sched_leader{instance="b"}', values: 0x32 1x60}
      - {series: 'sched_queue_starved_seconds_total{instance="b", queue="q"}', values: _x33 0+60x27 1620x30}
      - {series: 'sched_queue_oldest_wait_seconds{instance="b", queue="q"}', values: _x33 0+60x27 0x30}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="SchedulerQueueStarved", alertstate="firing"}[39m30s])
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="SchedulerQueueStarved", alertstate="firing", severity="warning", queue="q"}', value: 40}
    alert_rule_test:
      - {alertname: SchedulerQueueStarved, eval_time: 72m, exp_alerts: []}

  - name: of starved queues in one line the lowest is named, but the same path in another partition hides nothing
    interval: 1m
    input_series:
      - {series: 'sched_queue_info{partition="x", queue="a"}', values: 1x30}
      - {series: 'sched_queue_info{partition="x", queue="a.b", parent="a"}', values: 1x30}
      - {series: 'sched_queue_info{partition="x", queue="a.b.c", parent="a.b"}', values: 1x30}
      - {series: 'sched_queue_info{partition="x", queue="a.b.c.d", parent="a.b.c"}', values: 1x30}
      - {series: 'sched_queue_starved_seconds_total{partition="x", queue="a"}', values: 0+60x30}
      - {series: 'sched_queue_starved_seconds_total{partition="x", queue="a.b.c"}', values: 0+60x30}
      - {series: 'sched_queue_starved_seconds_total{partition="x", queue="a.b.c.d"}', values: 0+60x30}
      - {series: 'sched_queue_starved_seconds_total{partition="y", queue="a"}', values: 0+60x30}
    promql_expr_test:
      - expr: count by (partition, queue) (count_over_time(ALERTS{alertstate="firing"}[30m]))
        eval_time: 30m
        exp_samples:
          - {labels: '{partition="x", queue="a.b.c.d"}', value: 1}
          - {labels: '{partition="y", queue="a"}', value: 1}

  - name: a busy queue whose tasks each wait a second is silent, unless its waits are unknown
    interval: 1m
    input_series:
      - {series: 'sched_queue_starved_seconds_total{queue="busy"}', values: 0+60x30}
      - {series: 'sched_queue_oldest_wait_seconds{queue="busy"}', values: 1x30}
      - {series: 'sched_queue_starved_seconds_total{queue="in_step"}', values: 0+60x30}
      - {series: 'sched_queue_oldest_wait_seconds{queue="in_step"}', values: 0x30}
      - {series: 'sched_queue_waiting_seconds_total{queue="in_step", cause="unknown"}', values: 0+60x30}
      - {series: 'sched_queue_starved_seconds_total{queue="stuck"}', values: 0+60x30}
      - {series: 'sched_queue_oldest_wait_seconds{queue="stuck"}', values: 0+60x30}
      - {series: 'sched_queue_starved_seconds_total{queue="sums_only"}', values: 0+60x30}
      - {series: 'sched_queue_oldest_wait_seconds{queue="sums_only"}', values: 0x30}
    promql_expr_test:
      - expr: count by (queue) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{queue="stuck"}', value: 1}
          - {labels: '{queue="sums_only"}', value: 1}

  - name: an old wait is named in its own queue, or in a partition or cluster without queues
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
      - {series: 'sched_oldest_wait_seconds{instance="parted"}', values: 7200x30}
      - {series: 'sched_partition_oldest_wait_seconds{instance="parted", partition="cpu"}', values: 7200x30}
      - {series: 'sched_partition_oldest_wait_seconds{instance="parted", partition="gpu"}', values: 7200x30}
      - {series: 'sched_queue_info{instance="parted", partition="gpu", queue="ml"}', values: 1x30}
      - {series: 'sched_queue_oldest_wait_seconds{instance="parted", partition="gpu", queue="ml"}', values: 7200x30}
      - {series: 'sched_oldest_wait_seconds{instance="standby"}', values: 7200x30}
      - {series: 'sched_leader{instance="standby"}', values: 0x40}
    alert_rule_test:
      - {alertname: SchedulerOldWait, eval_time: 4m, exp_alerts: []}
      - alertname: SchedulerOldWait
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, queue: root.x}
            exp_annotations: {summary: "A task in root.x has waited 2h 0m 0s.", status_page: "http://a/#queue=root.x"}
          - exp_labels: {severity: warning, instance: a, queue: root.y}
            exp_annotations: {summary: "A task in root.y has waited 1h 1m 0s.", status_page: "http://a/#queue=root.y"}
          - exp_labels: {severity: warning, instance: flat}
            exp_annotations: {summary: "A task in the cluster has waited 2h 0m 0s.", status_page: "http://flat/#queue="}
          - exp_labels: {severity: warning, instance: parted, partition: cpu}
            exp_annotations:
              summary: "A task in cpu has waited 2h 0m 0s."
              status_page: "http://parted/#queue=&partition=cpu"
          - exp_labels: {severity: warning, instance: parted, partition: gpu, queue: ml}
            exp_annotations:
              summary: "A task in ml has waited 2h 0m 0s."
              status_page: "http://parted/#queue=ml&partition=gpu"

  - name: a cluster full of long jobs, with work pending, is nothing critical
    interval: 1m
    input_series:
      - {series: 'sched_allocations_total', values: 7x120}
      - {series: 'sched_tasks{state="pending"}', values: 3x120}
      - {series: 'sched_oldest_wait_seconds', values: 0+60x120}
      - {series: 'sched_resource{state="allocated", resource="gpu"}', values: 8x120}
      - {series: 'sched_resource{state="total", resource="gpu"}', values: 8x120}
      - {series: 'sched_latency_seconds_count{operation="scheduling"}', values: 7x120}
      - {series: 'sched_latency_seconds_count{operation="scheduling_cycle"}', values: 1+60x120}
    promql_expr_test:
      - expr: count by (alertname, severity) (count_over_time(ALERTS{alertstate="firing"}[2h]))
        eval_time: 2h
        exp_samples:
          - {labels: '{alertname="SchedulerOldWait", severity="warning"}', value: 1}

  - name: the pulse stops while work waits, but not while none does, nor in a host without a pulse or a standby
    interval: 1m
    input_series:
      - {series: 'sched_latency_seconds_count{instance="sums", operation="scheduling"}', values: 0+9x10 90x30}
      - {series: 'sched_resource{instance="sums", state="pending", resource="cpu"}', values: 2x40}
      - {series: 'sched_latency_seconds_count{instance="declared", operation="scheduling_cycle"}', values: 0+9x10 90x30}
      - {series: 'sched_tasks{instance="declared", state="queued"}', values: 3x40}
      - {series: 'sched_state_info{instance="declared", kind="task", state="queued", phase="waiting"}', values: 1x40}
      - {series: 'sched_latency_seconds_count{instance="idle", operation="scheduling"}', values: 0+9x10 90x30}
      - {series: 'sched_tasks{instance="idle", state="running"}', values: 3x40}
      - {series: 'sched_latency_seconds_count{instance="never", operation="scheduling"}', values: 0x40}
      - {series: 'sched_tasks{instance="never", state="pending"}', values: 3x40}
      - {series: 'sched_latency_seconds_count{instance="standby", operation="scheduling"}', values: 0+9x10 90x30}
      - {series: 'sched_tasks{instance="standby", state="pending"}', values: 3x40}
      - {series: 'sched_leader{instance="standby"}', values: 0x40}
    alert_rule_test:
      - {alertname: SchedulerStalled, eval_time: 15m, exp_alerts: []}
      - alertname: SchedulerStalled
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical, instance: sums}
            exp_annotations: {summary: "Work is waiting, and the scheduler has stopped running its scheduling cycle."}
          - exp_labels: {severity: critical, instance: declared}
            exp_annotations: {summary: "Work is waiting, and the scheduler has stopped running its scheduling cycle."}

  - name: a host stops sweeping, but not one that sweeps seldom, or only when it takes over
    interval: 1m
    input_series:
      - {series: 'sched_last_sweep_time_seconds{instance="stopped"}', values: 0+60x90 5400x30}
      - {series: 'sched_last_sweep_time_seconds{instance="steady"}', values: 0+60x120}
      - {series: 'sched_last_sweep_time_seconds{instance="seldom"}', values: 0x19 1200x19 2400x19 3600x19 4800x19 6000x19}
      - {series: 'sched_last_sweep_time_seconds{instance="took_over"}', values: 0x9 600x110}
    alert_rule_test:
      - {alertname: SchedulerSweepsStopped, eval_time: 95m, exp_alerts: []}
      - alertname: SchedulerSweepsStopped
        eval_time: 115m
        exp_alerts:
          - exp_labels: {severity: critical, instance: stopped}
            exp_annotations: {summary: "The last sweep was 25m 0s ago."}

  - name: most of the work is lost to preemption, but not a little of it, nor one long run
    interval: 1m
    input_series:
      - {series: 'sched_resource_seconds_total{resource="gpu"}', values: 0+600x70}
      - {series: 'sched_lost_resource_seconds_total{resource="gpu"}', values: 0+480x70}
      - {series: 'sched_resource_seconds_total{resource="cpu"}', values: 0+600x70}
      - {series: 'sched_lost_resource_seconds_total{resource="cpu"}', values: 0+60x70}
      - {series: 'sched_resource_seconds_total{resource="disk"}', values: 0+600x70}
      - {series: 'sched_lost_resource_seconds_total{resource="disk"}', values: 0x30 90000x40}
    alert_rule_test:
      - {alertname: SchedulerWorkLostToPreemption, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerWorkLostToPreemption
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, resource: gpu}
            exp_annotations: {summary: "Preemption threw away 80% as much gpu time as the last hour used."}

  - name: more is allocated than exists, but not all of it, nor of an unlimited total
    interval: 1m
    input_series:
      - {series: 'sched_resource{state="allocated", resource="gpu"}', values: 9x20}
      - {series: 'sched_resource{state="total", resource="gpu"}', values: 8x20}
      - {series: 'sched_resource{state="allocated", resource="cpu"}', values: 8x20}
      - {series: 'sched_resource{state="total", resource="cpu"}', values: 8x20}
      - {series: 'sched_resource{state="allocated", resource="disk"}', values: 8x20}
      - {series: 'sched_resource{state="total", resource="disk"}', values: -1x20}
      - {series: 'sched_partition_resource{partition="small", state="allocated", resource="cpu"}', values: 3x20}
      - {series: 'sched_partition_resource{partition="small", state="total", resource="cpu"}', values: 2x20}
    alert_rule_test:
      - {alertname: SchedulerOverallocated, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerOverallocated
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, resource: gpu}
            exp_annotations: {summary: "More gpu is allocated than the cluster has."}
          - exp_labels: {severity: warning, resource: cpu, partition: small}
            exp_annotations: {summary: "More cpu is allocated than small has."}

  - name: many failures, but not a few, nor kills, nor endings by a sweep, nor failures in a trickle
    interval: 1m
    input_series:
      - {series: 'sched_tasks_entered_total{instance="bad", state="finished"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="bad", state="failed"}', values: 0+4x40}
      - {series: 'sched_tasks_entered_total{instance="bad", state="lost"}', values: 0+1x40}
      - {series: 'sched_tasks_entered_total{instance="good", state="finished"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="good", state="killed"}', values: 0+20x40}
      - {series: 'sched_tasks_entered_total{instance="good", state="failed"}', values: 0+2x40}
      - {series: 'sched_tasks_entered_total{instance="swept", state="finished"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="swept", state="lost"}', values: 0+20x40}
      - {series: 'sched_swept_tasks_total{instance="swept"}', values: 0+20x40}
      - {series: 'sched_tasks_entered_total{instance="both", state="finished"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="both", state="failed"}', values: 0+15x40}
      - {series: 'sched_tasks_entered_total{instance="both", state="lost"}', values: 0+80x40}
      - {series: 'sched_swept_tasks_total{instance="both"}', values: 0+80x40}
      - {series: 'sched_tasks_entered_total{instance="trickle", state="failed"}', values: 0+1x40}
    alert_rule_test:
      - {alertname: SchedulerHighFailureRatio, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerHighFailureRatio
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: "50% of the tasks that end have failed or were lost."}
          - exp_labels: {severity: warning, instance: both}
            exp_annotations: {summary: "75% of the tasks that end have failed or were lost."}

  - name: a slow operation, but not one with a rare slow run, nor an interval
    interval: 1m
    input_series:
      - {series: 'sched_latency_seconds_bucket{operation="slow", le="1"}', values: 0+98x30}
      - {series: 'sched_latency_seconds_bucket{operation="slow", le="5"}', values: 0+100x30}
      - {series: 'sched_latency_seconds_bucket{operation="slow", le="+Inf"}', values: 0+100x30}
      - {series: 'sched_latency_seconds_bucket{operation="node_heartbeat_interval", le="1"}', values: 0x30}
      - {series: 'sched_latency_seconds_bucket{operation="node_heartbeat_interval", le="5"}', values: 0+100x30}
      - {series: 'sched_latency_seconds_bucket{operation="node_heartbeat_interval", le="+Inf"}', values: 0+100x30}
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

  - name: what was refused before the first scrape, also after a restart, and a family for as long as it is missing
    interval: 1m
    input_series:
      - {series: 'sched_refused_total{reason="invalid_family"}', values: 3x60}
      - {series: 'sched_refused_total{reason="invalid_path"}', values: 2x60}
      - {series: 'sched_start_time_seconds', values: 0x39 2400x20}
    promql_expr_test:
      - expr: &refused count by (reason) (ALERTS{alertname="SchedulerMetricsRefused", alertstate="firing"})
        eval_time: 1m
        exp_samples: &both
          - {labels: '{reason="invalid_family"}', value: 1}
          - {labels: '{reason="invalid_path"}', value: 1}
      - {expr: *refused, eval_time: 30m, exp_samples: [{labels: '{reason="invalid_family"}', value: 1}]}
      - {expr: *refused, eval_time: 41m, exp_samples: *both}

  - name: renewed TLS files are unusable, but not a client's failed handshake
    interval: 1m
    input_series:
      - {series: 'sched_exporter_failures_total{cause="handshake"}', values: 0+1x20}
      - {series: 'sched_exporter_failures_total{cause="certificate"}', values: 0x10 1x10}
    alert_rule_test:
      - {alertname: SchedulerMetricsBadCertificate, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerMetricsBadCertificate
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, cause: certificate}
            exp_annotations: {summary: "The exporter could not use its renewed TLS files."}

  - name: the metrics have lost sight of the scheduler, but not for a moment
    interval: 1m
    input_series:
      - {series: 'sched_stale{instance="a"}', values: 0 1 1 0x4 1x10}
    alert_rule_test:
      - {alertname: SchedulerMetricsStale, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerMetricsStale
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: "The metrics have lost sight of the scheduler, so the alerts on its work are blind."
              status_page: "http://a/"

  - name: a limit that is nearly used up, but not one that overflows harmlessly
    interval: 1m
    input_series:
      - {series: 'sched_library_limit{limit="user_rows"}', values: 100x20}
      - {series: 'sched_library_used{limit="user_rows"}', values: 100x20}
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
