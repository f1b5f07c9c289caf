# Alerts on the native page, under the default namespace `sched`. See docs/operating.md.
#
# A scheduler is a (job, cluster, instance), and those that share a (job, cluster) elect one leader.
# The label `cluster` may be absent. Alerts about work leave out a scheduler that says it stands by.
groups:
  - name: scheduler-work
    rules:
      - alert: SchedulerQueueStarved
        expr: |
          rate(sched_queue_starved_seconds_total[5m]) > 0.9
          unless on (job, cluster, instance) sched_leader == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.queue }} has work pending while below its guarantee."

      # A parent shows its children's waits, so only the lowest queue with an old wait is named.
      # The cluster is the parent "" of the top queues.
      - alert: SchedulerOldWait
        expr: |
          (sched_queue_oldest_wait_seconds > 3600 or sched_oldest_wait_seconds > 3600)
          unless on (job, cluster, instance, queue) label_replace(
            count by (job, cluster, instance, parent) (
              sched_queue_info and on (job, cluster, instance, queue) sched_queue_oldest_wait_seconds > 3600
            ),
            "queue", "$1", "parent", "(?s)(.*)"
          )
          unless on (job, cluster, instance) sched_leader == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'A task in {{ or $labels.queue "the cluster" }} has waited {{ $value | humanizeDuration }}.'

      - alert: SchedulerNotAllocating
        expr: |
          increase(sched_allocations_total[5m]) == 0
          and on (job, cluster, instance) (sched_tasks{state="pending"} > 0 or sched_resource{state="pending"} > 0)
          unless on (job, cluster, instance) sched_leader == 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "Work is pending and nothing is being allocated."

      # Kills and evictions are someone's decision, so they count as endings but not as failures.
      - alert: SchedulerHighFailureRatio
        expr: |
          sum without (state) (increase(sched_tasks_entered_total{state=~"failed|lost"}[15m]))
          / (
            sum without (state) (increase(sched_tasks_entered_total{state=~"finished|failed|killed|evicted|lost"}[15m]))
            >= 20
          ) > 0.25
          unless on (job, cluster, instance) sched_leader == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the tasks that end have failed or were lost."

  - name: scheduler-process
    rules:
      # Prometheus stores the native histogram or the classic buckets, as it is configured.
      - alert: SchedulerSlow
        expr: |
          (
            histogram_quantile(0.99, rate(sched_latency_seconds[5m]))
            or histogram_quantile(0.99, rate(sched_latency_seconds_bucket[5m]))
          ) > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The 99th percentile of {{ $labels.operation }} is {{ $value | humanizeDuration }}."

      # Looks back, so that it also fires when every scheduler is down.
      - alert: SchedulerNoLeader
        expr: |
          count by (job, cluster) (last_over_time(sched_leader[6h]))
          unless on (job, cluster) sched_leader == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "No scheduler says that it leads."

      - alert: SchedulerSeveralLeaders
        expr: sum by (job, cluster) (sched_leader) > 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} schedulers say that they lead."

  - name: scheduler-metrics
    rules:
      - alert: SchedulerMetricsRefused
        expr: increase(sched_refused_total{reason!~"unknown_task|unknown_app"}[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "Calls were refused ({{ $labels.reason }}), so the metrics are incomplete."

      # Some are normal for a while after a failover.
      - alert: SchedulerMetricsUnknownIds
        expr: increase(sched_refused_total{reason=~"unknown_task|unknown_app"}[10m]) > 0
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "Endings keep coming for ids that were never reported live ({{ $labels.reason }})."

      - alert: SchedulerMetricsNearLimit
        expr: sched_library_used / sched_library_limit >= 0.8
        for: 10m
        labels:
          severity: info
        annotations:
          summary: "{{ $value | humanizePercentage }} of max_{{ $labels.limit }} is in use."
