# promtool test rules monitoring/alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a queue that stays short, with its amounts and the borrower, but not a standby's
    interval: 1m
    input_series:
      - {series: 'sched_queue_shortfall{instance="a:1", partition="gpu", queue="root.R&D", promise="guaranteed", resource="gpu"}', values: 12x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="a:1", partition="gpu", queue="root.R&D", limit="guaranteed", resource="gpu"}', values: 0.25x30}
      - {series: 'sched_queue_resource{instance="a:1", partition="gpu", queue="root.R&D", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="a:1", partition="gpu", queue="root.R&D"}', values: 0+60x30}
      - {series: 'sched_queue_shortfall{instance="a:1", partition="gpu", queue="root.R&D", promise="guaranteed", resource="cpu"}', values: 48x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="a:1", partition="gpu", queue="root.R&D", limit="guaranteed", resource="cpu"}', values: 0.25x30}
      - {series: 'sched_queue_resource{instance="a:1", partition="gpu", queue="root.R&D", state="guaranteed", resource="cpu"}', values: 64x99}
      - {series: 'sched_queue_shortfall{instance="standby", queue="always", promise="guaranteed", resource="gpu"}', values: 12x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="standby", queue="always", limit="guaranteed", resource="gpu"}', values: 0x30}
      - {series: 'sched_queue_resource{instance="standby", queue="always", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="standby", queue="always"}', values: 900x30}
      - {series: 'sched_queue_borrowed{instance="a:1", partition="gpu", queue="root", resource="gpu"}', values: 20x30}
      - {series: 'sched_queue_borrowed{instance="a:1", partition="gpu", queue="root.batch", resource="gpu"}', values: 12x30}
      - {series: 'sched_queue_info{instance="a:1", partition="gpu", queue="root.batch", parent="root"}', values: 1x30}
      - {series: 'sched_queue_info{instance="a:1", partition="gpu", queue="root"}', values: 1x30}
      - {series: 'sched_queue_borrowed{instance="a:1", partition="gpu", queue="root.web.prod", resource="gpu"}', values: 70x30}
      - {series: 'sched_queue_info{instance="a:1", partition="gpu", queue="root.web.prod", parent="root.web"}', values: 1x30}
      - {series: 'sched_start_time_seconds{instance="a:1"}', values: 0x30}
      - {series: 'sched_start_time_seconds{instance="standby"}', values: 0x30}
      - {series: 'sched_leader{instance="standby"}', values: 0x40}
    alert_rule_test:
      - {alertname: SchedulerQueueStarved, eval_time: 14m, exp_alerts: []}
      - alertname: SchedulerQueueStarved
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, queue: root.R&D, partition: gpu}
            exp_annotations:
              summary: >-
                root.R&D in gpu is short of its guarantee by 48 cpu and 12 gpu.
                root.batch borrows 12 gpu, and preemption is not taking it back.
              status_page: "http://a:1/#queue=root.R%26D&partition=gpu"

  - name: a starved queue fires all through a failover, whose new leader knows no ages, and resolves once it is served
    interval: 1m
    input_series:
      - {series: 'sched_queue_shortfall{instance="a", queue="q", promise="guaranteed", resource="gpu"}', values: 12x30 stale}
      - {series: 'sched_queue_limit_usage_ratio{instance="a", queue="q", limit="guaranteed", resource="gpu"}', values: 0.25x30 stale}
      - {series: 'sched_queue_resource{instance="a", queue="q", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="a", queue="q"}', values: 0+60x30 stale}
      - {series: 'sched_queue_shortfall{instance="b", queue="q", promise="guaranteed", resource="gpu"}', values: _x33 12x27 0x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="b", queue="q", limit="guaranteed", resource="gpu"}', values: _x33 0.25x60}
      - {series: 'sched_queue_resource{instance="b", queue="q", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="b", queue="q"}', values: _x33 0+60x27 0x30}
      - {series: 'sched_leader{instance="a"}', values: 1x30 stale}
      - {series: 'sched_leader{instance="b"}', values: 0x32 1x60}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertname="SchedulerQueueStarved", alertstate="firing"}[39m30s])
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="SchedulerQueueStarved", alertstate="firing", severity="warning", queue="q"}', value: 40}
    alert_rule_test:
      - {alertname: SchedulerQueueStarved, eval_time: 72m, exp_alerts: []}

  - name: of starved queues in one line the lowest is named, but the same path in another partition or cluster hides nothing
    interval: 1m
    input_series:
      - {series: 'sched_queue_info{partition="x", queue="a"}', values: 1x30}
      - {series: 'sched_queue_info{partition="x", queue="a.b", parent="a"}', values: 1x30}
      - {series: 'sched_queue_info{partition="x", queue="a.b.c", parent="a.b"}', values: 1x30}
      - {series: 'sched_queue_shortfall{instance="i", partition="x", queue="a", promise="guaranteed", resource="gpu"}', values: 12x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="i", partition="x", queue="a", limit="guaranteed", resource="gpu"}', values: 0x30}
      - {series: 'sched_queue_resource{instance="i", partition="x", queue="a", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="i", partition="x", queue="a"}', values: 900x30}
      - {series: 'sched_queue_shortfall{instance="i", partition="x", queue="a.b.c", promise="guaranteed", resource="gpu"}', values: 12x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="i", partition="x", queue="a.b.c", limit="guaranteed", resource="gpu"}', values: 0x30}
      - {series: 'sched_queue_resource{instance="i", partition="x", queue="a.b.c", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="i", partition="x", queue="a.b.c"}', values: 900x30}
      - {series: 'sched_queue_shortfall{instance="i", partition="y", queue="a", promise="guaranteed", resource="gpu"}', values: 12x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="i", partition="y", queue="a", limit="guaranteed", resource="gpu"}', values: 0x30}
      - {series: 'sched_queue_resource{instance="i", partition="y", queue="a", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="i", partition="y", queue="a"}', values: 900x30}
      - {series: 'sched_queue_shortfall{instance="i", cluster="west", partition="x", queue="a", promise="guaranteed", resource="gpu"}', values: 12x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="i", cluster="west", partition="x", queue="a", limit="guaranteed", resource="gpu"}', values: 0x30}
      - {series: 'sched_queue_resource{instance="i", cluster="west", partition="x", queue="a", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="i", cluster="west", partition="x", queue="a"}', values: 900x30}
    promql_expr_test:
      - expr: count by (cluster, partition, queue) (count_over_time(ALERTS{alertstate="firing"}[30m]))
        eval_time: 30m
        exp_samples:
          - {labels: '{partition="x", queue="a.b.c"}', value: 1}
          - {labels: '{partition="y", queue="a"}', value: 1}
          - {labels: '{cluster="west", partition="x", queue="a"}', value: 1}

  - name: a child that is starved now and then does not hide its parent, and a borrower is not blamed where there is room
    interval: 1m
    input_series:
      - {series: 'sched_queue_shortfall{queue="dept", promise="guaranteed", resource="gpu"}', values: 40x30}
      - {series: 'sched_queue_limit_usage_ratio{queue="dept", limit="guaranteed", resource="gpu"}', values: 0x30}
      - {series: 'sched_queue_resource{queue="dept", state="guaranteed", resource="gpu"}', values: 50x30}
      - {series: 'sched_queue_starved_wait_seconds{queue="dept"}', values: 0+60x30}
      - {series: 'sched_queue_shortfall{queue="dept.small", promise="guaranteed", resource="gpu"}', values: 1x30}
      - {series: 'sched_queue_limit_usage_ratio{queue="dept.small", limit="guaranteed", resource="gpu"}', values: 0x30}
      - {series: 'sched_queue_resource{queue="dept.small", state="guaranteed", resource="gpu"}', values: 50x30}
      - {series: 'sched_queue_starved_wait_seconds{queue="dept.small"}', values: 1+60x7 1+60x7 1+60x7 1+60x7}
      - {series: 'sched_queue_info{queue="dept.small", parent="dept"}', values: 1x30}
      - {series: 'sched_queue_info{queue="batch"}', values: 1x30}
      - {series: 'sched_queue_borrowed{queue="batch", resource="gpu"}', values: 1x30}
      - {series: 'sched_queue_obstacle_tasks{queue="dept", obstacle="none"}', values: 2x30}
    alert_rule_test:
      - alertname: SchedulerQueueStarved
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, queue: dept}
            exp_annotations:
              summary: >-
                dept is short of its guarantee by 40 gpu.
                No borrower keeps its work out, so something else keeps the scheduler from starting it.
              status_page: ""

  - name: a tenth and an old wait are needed, or for direct sums a borrower
    interval: 1m
    input_series:
      - {series: 'sched_queue_shortfall{instance="i", queue="busy", promise="guaranteed", resource="gpu"}', values: 12x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="i", queue="busy", limit="guaranteed", resource="gpu"}', values: 0x30}
      - {series: 'sched_queue_resource{instance="i", queue="busy", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="i", queue="busy"}', values: 1x30}
      - {series: 'sched_queue_shortfall{instance="i", queue="in_step", promise="guaranteed", resource="gpu"}', values: 12x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="i", queue="in_step", limit="guaranteed", resource="gpu"}', values: 0x30}
      - {series: 'sched_queue_resource{instance="i", queue="in_step", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_waiting_tasks{instance="i", queue="in_step", cause="unknown"}', values: 3x30}
      - {series: 'sched_queue_oldest_wait_seconds{instance="i", queue="in_step"}', values: 0x30}
      - {series: 'sched_queue_shortfall{instance="i", queue="a_tenth", promise="guaranteed", resource="gpu"}', values: 10x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="i", queue="a_tenth", limit="guaranteed", resource="gpu"}', values: 0.9x30}
      - {series: 'sched_queue_resource{instance="i", queue="a_tenth", state="guaranteed", resource="gpu"}', values: 100x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="i", queue="a_tenth"}', values: 900x30}
      - {series: 'sched_queue_shortfall{instance="i", queue="under_a_tenth", promise="guaranteed", resource="gpu"}', values: 9x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="i", queue="under_a_tenth", limit="guaranteed", resource="gpu"}', values: 0.91x30}
      - {series: 'sched_queue_resource{instance="i", queue="under_a_tenth", state="guaranteed", resource="gpu"}', values: 100x99}
      - {series: 'sched_queue_starved_wait_seconds{instance="i", queue="under_a_tenth"}', values: 900x30}
      - {series: 'sched_queue_shortfall{instance="i", queue="sums", promise="guaranteed", resource="gpu"}', values: 12x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="i", queue="sums", limit="guaranteed", resource="gpu"}', values: 0x30}
      - {series: 'sched_queue_resource{instance="i", queue="sums", state="guaranteed", resource="gpu"}', values: 16x99}
      - {series: 'sched_queue_shortfall{instance="i", queue="sums_alone", promise="guaranteed", resource="cpu"}', values: 12x30}
      - {series: 'sched_queue_limit_usage_ratio{instance="i", queue="sums_alone", limit="guaranteed", resource="cpu"}', values: 0x30}
      - {series: 'sched_queue_resource{instance="i", queue="sums_alone", state="guaranteed", resource="cpu"}', values: 16x99}
      - {series: 'sched_queue_borrowed{instance="i", queue="hog", resource="gpu"}', values: 12x30}
    promql_expr_test:
      - expr: count by (queue) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{queue="a_tenth"}', value: 1}
          - {labels: '{queue="sums"}', value: 1}

  - name: a pool has lost nodes that work waits for, but not the cluster for a partition's loss that nobody minds
    interval: 1m
    input_series:
      - {series: 'sched_partition_node_resource{partition="idle", state="capacity", resource="cpu"}', values: 0x20}
      - {series: 'sched_partition_node_resource{partition="idle", state="unusable", resource="cpu"}', values: 64x20}
      - {series: 'sched_partition_node_resource{partition="hurt", state="capacity", resource="cpu"}', values: 24x20}
      - {series: 'sched_partition_node_resource{partition="hurt", state="unusable", resource="cpu"}', values: 8x20}
      - {series: 'sched_partition_node_resource{partition="full", state="capacity", resource="cpu"}', values: 8x20}
      - {series: 'sched_partition_node_resource{partition="full", state="unusable", resource="cpu"}', values: 0x20}
      - {series: 'sched_node_resource{state="capacity", resource="cpu"}', values: 32x20}
      - {series: 'sched_node_resource{state="unusable", resource="cpu"}', values: 72x20}
      - {series: 'sched_partition_resource{partition="hurt", state="pending", resource="cpu"}', values: 4x20}
      - {series: 'sched_partition_obstacle_tasks{partition="hurt", obstacle="full"}', values: 1x20}
      - {series: 'sched_partition_resource{partition="full", state="pending", resource="cpu"}', values: 4x20}
      - {series: 'sched_partition_obstacle_tasks{partition="full", obstacle="full"}', values: 1x20}
      - {series: 'sched_resource{state="pending", resource="cpu"}', values: 8x20}
      - {series: 'sched_obstacle_tasks{obstacle="full"}', values: 2x20}
    alert_rule_test:
      - {alertname: SchedulerNodesUnusable, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerNodesUnusable
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, partition: hurt}
            exp_annotations: {summary: "Work waits in hurt, whose failed or drained nodes have 8 cpu."}

  - name: a scheduler that has been dead for over a day is still down
    interval: 1m
    input_series:
      - {series: 'sched_start_time_seconds{instance="a"}', values: 0x10 stale}
      - {series: 'up{instance="a"}', values: 1x10 0x1500}
    promql_expr_test:
      - expr: count(ALERTS{alertname="SchedulerDown", alertstate="firing"})
        eval_time: 25h
        exp_samples: [{labels: "{}", value: 1}]

  - name: a scheduler dies or vanishes, but not one that another has replaced, nor a target that never was one
    interval: 1m
    input_series:
      - {series: 'sched_start_time_seconds{cluster="dead", instance="a"}', values: 0x10 stale}
      - {series: 'up{instance="a"}', values: 1x10 0x20}
      - {series: 'sched_start_time_seconds{cluster="vanished", instance="b"}', values: 0x10 stale}
      - {series: 'sched_start_time_seconds{cluster="failover", instance="c"}', values: 0x10 stale}
      - {series: 'up{instance="c"}', values: 1x10 0x20}
      - {series: 'sched_start_time_seconds{cluster="failover", instance="d"}', values: 0x30}
      - {series: 'sched_leader{cluster="failover", instance="d"}', values: 0x11 1x20}
      - {series: 'sched_start_time_seconds{cluster="replaced", instance="e"}', values: 0x10 stale}
      - {series: 'up{instance="e"}', values: 1x10 0x20}
      - {series: 'sched_start_time_seconds{cluster="replaced", instance="f"}', values: _x13 750x20}
      - {series: 'sched_start_time_seconds{cluster="standby", instance="g"}', values: 0x10 stale}
      - {series: 'up{instance="g"}', values: 1x10 0x20}
      - {series: 'sched_start_time_seconds{cluster="standby", instance="h"}', values: 0x30}
      - {series: 'sched_leader{cluster="standby", instance="h"}', values: 0x30}
      - {series: 'up{instance="database"}', values: 0x30}
      - {series: 'sched_start_time_seconds{cluster="same_address", instance="a"}', values: 0x30}
    alert_rule_test:
      - {alertname: SchedulerDown, eval_time: 15m, exp_alerts: []}
      - alertname: SchedulerDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: dead}
            exp_annotations:
              summary: >-
                The scheduler of dead has not answered for 10m 0s, and none leads in its place.
                Its process has most likely died.
          - exp_labels: {severity: critical, cluster: vanished}
            exp_annotations:
              summary: >-
                The scheduler of vanished has not answered for 10m 0s, and none leads in its place.
                Its process has most likely died.
          - exp_labels: {severity: critical, cluster: standby}
            exp_annotations:
              summary: >-
                The scheduler of standby has not answered for 10m 0s, and none leads in its place.
                Its process has most likely died.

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
          - exp_labels: {severity: info, instance: a, queue: root.x}
            exp_annotations: {summary: "A task in root.x has waited 2h 0m 0s.", status_page: "http://a/#queue=root.x"}
          - exp_labels: {severity: info, instance: a, queue: root.y}
            exp_annotations: {summary: "A task in root.y has waited 1h 1m 0s.", status_page: "http://a/#queue=root.y"}
          - exp_labels: {severity: info, instance: flat}
            exp_annotations: {summary: "A task in the cluster has waited 2h 0m 0s.", status_page: "http://flat/#queue="}
          - exp_labels: {severity: info, instance: parted, partition: cpu}
            exp_annotations:
              summary: "A task in cpu has waited 2h 0m 0s."
              status_page: "http://parted/#queue=&partition=cpu"
          - exp_labels: {severity: info, instance: parted, partition: gpu, queue: ml}
            exp_annotations:
              summary: "A task in ml has waited 2h 0m 0s."
              status_page: "http://parted/#queue=ml&partition=gpu"

  - name: a cluster full of long jobs, with work pending, wakes no one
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
          - {labels: '{alertname="SchedulerOldWait", severity="info"}', value: 1}

  - name: the pulse stops while work waits, but not while none does, nor in a host without a pulse or a standby
    interval: 1m
    input_series:
      - {series: 'sched_latency_seconds_count{cluster="sums", operation="scheduling"}', values: 0+9x10 90x30}
      - {series: 'sched_resource{cluster="sums", state="pending", resource="cpu"}', values: 2x40}
      - {series: 'sched_latency_seconds_count{cluster="declared", operation="scheduling_cycle"}', values: 0+9x10 90x30}
      - {series: 'sched_tasks{cluster="declared", state="queued"}', values: 3x40}
      - {series: 'sched_state_info{cluster="declared", kind="task", state="queued", phase="waiting"}', values: 1x40}
      - {series: 'sched_latency_seconds_count{cluster="idle", operation="scheduling"}', values: 0+9x10 90x30}
      - {series: 'sched_tasks{cluster="idle", state="running"}', values: 3x40}
      - {series: 'sched_tasks{cluster="never", state="pending"}', values: 3x40}
      - {series: 'sched_latency_seconds_count{cluster="standby", operation="scheduling"}', values: 0+9x10 90x30}
      - {series: 'sched_tasks{cluster="standby", state="pending"}', values: 3x40}
      - {series: 'sched_leader{cluster="standby"}', values: 0x40}
    alert_rule_test:
      - {alertname: SchedulerStalled, eval_time: 15m, exp_alerts: []}
      - alertname: SchedulerStalled
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: sums}
            exp_annotations:
              summary: "Work is waiting in sums, and the scheduler has run no cycle for over 5 minutes. Its loop most likely hangs."
          - exp_labels: {severity: critical, cluster: declared}
            exp_annotations:
              summary: "Work is waiting in declared, and the scheduler has run no cycle for over 5 minutes. Its loop most likely hangs."

  - name: a leader hangs in its first cycle, or restarts into the same hang, and the alert stays
    interval: 1m
    input_series:
      - {series: 'sched_latency_seconds_count{cluster="first", operation="scheduling_cycle"}', values: 0x60}
      - {series: 'sched_tasks{cluster="first", state="pending"}', values: 3x60}
      - {series: 'sched_leader{cluster="no_timer_yet"}', values: 1x60}
      - {series: 'sched_allocations_total{cluster="no_timer_yet"}', values: 0x60}
      - {series: 'sched_underused_seconds_total{cluster="no_timer_yet"}', values: 0+60x60}
      - {series: 'sched_tasks{cluster="no_timer_yet", state="pending"}', values: 3x60}
      - {series: 'sched_latency_seconds_count{cluster="again", instance="a", operation="scheduling_cycle"}', values: 0+9x5 45x25 stale}
      - {series: 'sched_tasks{cluster="again", instance="a", state="pending"}', values: 3x31 stale}
      - {series: 'sched_tasks{cluster="again", instance="b", state="pending"}', values: _x35 3x30}
    promql_expr_test:
      - expr: sum by (cluster) (count_over_time(ALERTS{alertname="SchedulerStalled", alertstate="firing"}[39m30s]))
        eval_time: 60m
        exp_samples:
          - {labels: '{cluster="first"}', value: 40}
          - {labels: '{cluster="no_timer_yet"}', value: 40}
          - {labels: '{cluster="again"}', value: 40}

  - name: a host stops sweeping, but not one that sweeps seldom, only when it takes over, or stood by
    interval: 1m
    input_series:
      - {series: 'sched_last_sweep_time_seconds{instance="stopped"}', values: 0+60x90 5400x30}
      - {series: 'sched_last_sweep_time_seconds{instance="steady"}', values: 0+60x120}
      - {series: 'sched_last_sweep_time_seconds{instance="seldom"}', values: 0x19 1200x19 2400x19 3600x19 4800x19 6000x19}
      - {series: 'sched_last_sweep_time_seconds{instance="took_over"}', values: 0x9 600x110}
      - {series: 'sched_last_sweep_time_seconds{instance="failed_back"}', values: 0x9 600x9 1200x9 1800x9 2400x79}
      - {series: 'sched_leader{instance="failed_back"}', values: 1x45 0x58 1x20}
    alert_rule_test:
      - {alertname: SchedulerSweepsStopped, eval_time: 95m, exp_alerts: []}
      - alertname: SchedulerSweepsStopped
        eval_time: 115m
        exp_alerts:
          - exp_labels: {severity: critical, instance: stopped}
            exp_annotations: {summary: "The last sweep was 25m 0s ago. The reconcile loop most likely hangs."}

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
            exp_annotations:
              summary: >-
                Preemption threw away 80% as much gpu time as the last hour used.
                The victims most likely run long, and save nothing.

  - name: more is allocated than exists, but not all of it, nor of an unlimited total, nor what runs on drained nodes
    interval: 1m
    input_series:
      - {series: 'sched_resource{state="allocated", resource="cordoned"}', values: 16x20}
      - {series: 'sched_resource{state="total", resource="cordoned"}', values: 8x20}
      - {series: 'sched_node_resource{state="unusable", resource="cordoned"}', values: 8x20}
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
          - exp_labels: {severity: info, resource: gpu}
            exp_annotations:
              summary: "9 gpu is allocated, more than the cluster has. Either it is overcommitted, or releases are not reported."
          - exp_labels: {severity: info, resource: cpu, partition: small}
            exp_annotations:
              summary: "3 cpu is allocated, more than small has. Either it is overcommitted, or releases are not reported."

  - name: many lost tasks, but not users' failures, nor kills, nor endings by a sweep, nor losses in a trickle
    interval: 1m
    input_series:
      - {series: 'sched_tasks_entered_total{instance="bad", state="finished"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="bad", state="lost"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="good", state="finished"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="good", state="killed"}', values: 0+20x40}
      - {series: 'sched_tasks_entered_total{instance="good", state="failed"}', values: 0+90x40}
      - {series: 'sched_tasks_entered_total{instance="swept", state="finished"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="swept", state="lost"}', values: 0+20x40}
      - {series: 'sched_swept_tasks_total{instance="swept"}', values: 0+20x40}
      - {series: 'sched_tasks_entered_total{instance="both", state="finished"}', values: 0+5x40}
      - {series: 'sched_tasks_entered_total{instance="both", state="lost"}', values: 0+95x40}
      - {series: 'sched_swept_tasks_total{instance="both"}', values: 0+80x40}
      - {series: 'sched_tasks_entered_total{instance="trickle", state="lost"}', values: 0+1x40}
    alert_rule_test:
      - {alertname: SchedulerHighFailureRatio, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerHighFailureRatio
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: "50% of the tasks that end were lost, most likely with their nodes."}
          - exp_labels: {severity: warning, instance: both}
            exp_annotations: {summary: "75% of the tasks that end were lost, most likely with their nodes."}

  - name: slow scheduling, but not a rare slow run, nor another operation
    interval: 1m
    input_series:
      - {series: 'sched_latency_seconds_bucket{operation="scheduling_cycle", le="1"}', values: 0+98x30}
      - {series: 'sched_latency_seconds_bucket{operation="scheduling_cycle", le="5"}', values: 0+100x30}
      - {series: 'sched_latency_seconds_bucket{operation="scheduling_cycle", le="+Inf"}', values: 0+100x30}
      - {series: 'sched_latency_seconds_bucket{operation="state_backup", le="1"}', values: 0x30}
      - {series: 'sched_latency_seconds_bucket{operation="state_backup", le="5"}', values: 0+100x30}
      - {series: 'sched_latency_seconds_bucket{operation="state_backup", le="+Inf"}', values: 0+100x30}
      - {series: 'sched_latency_seconds_bucket{operation="scheduling", le="1"}', values: 0+999x30}
      - {series: 'sched_latency_seconds_bucket{operation="scheduling", le="5"}', values: 0+1000x30}
      - {series: 'sched_latency_seconds_bucket{operation="scheduling", le="+Inf"}', values: 0+1000x30}
    alert_rule_test:
      - {alertname: SchedulerSlow, eval_time: 9m, exp_alerts: []}
      - alertname: SchedulerSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, operation: scheduling_cycle}
            exp_annotations:
              summary: >-
                The 99th percentile of scheduling_cycle is 3s.
                The scheduler most likely has more waiting work than processor time.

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
            exp_annotations: {summary: "No scheduler of none says that it leads. Their election has failed."}
          - exp_labels: {severity: critical, cluster: down}
            exp_annotations: {summary: "No scheduler of down says that it leads. Their election has failed."}
      - alertname: SchedulerSeveralLeaders
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: two}
            exp_annotations:
              summary: "2 schedulers of two say that they lead. Their network is split, or two clusters have the same labels."

  - name: a limit is a warning and bad input is not, and unknown ids count only if they keep coming
    interval: 1m
    input_series:
      - {series: 'sched_refused_total{reason="max_queues"}', values: 0x4 7x90}
      - {series: 'sched_refused_total{reason="invalid_path"}', values: 0x4 2x90}
      - {series: 'sched_refused_total{reason="unknown_task"}', values: 0+5x90}
      - {series: 'sched_refused_total{reason="unknown_app"}', values: 0+5x10 50x80}
    alert_rule_test:
      - alertname: SchedulerMetricsRefused
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, reason: max_queues}
            exp_annotations: {summary: "7 calls were refused at the limit max_queues, so the metrics are incomplete."}
      - alertname: SchedulerMetricsBadInput
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: info, reason: invalid_path}
            exp_annotations: {summary: "2 calls were refused or adjusted (invalid_path)."}
      - {alertname: SchedulerMetricsBadInput, eval_time: 30m, exp_alerts: []}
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
      - expr: &refused count by (reason) (ALERTS{alertname="SchedulerMetricsBadInput", alertstate="firing"})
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
            exp_annotations: {summary: "The exporter could not use its renewed TLS files, and still serves the old certificate."}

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
              summary: "The metrics have lost sight of the scheduler, so the alerts on its work are blind. It may be down."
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
