# Alerts on the native page, under the default namespace `sched`, for Prometheus 2.42 or later. See docs/operating.md.
#
# A scheduler is a (job, cluster, instance), and those that share a (job, cluster) elect one leader.
# The label `cluster` may be absent. Alerts about work leave out a scheduler that says it stands by.
groups:
  - name: scheduler-queues
    rules:
      # A busy queue is starved for the moments that each task waits, so a wait must be old too.
      # Where no task of the ledger has waited, waits are unknown and excuse nothing.
      - record: scheduler:queue_starved:ratio5m
        expr: |
          max without (instance) (
            rate(sched_queue_starved_seconds_total[5m]) > 0.9
            unless on (job, cluster, instance, partition, queue) (
              sched_queue_oldest_wait_seconds < 300
              and on (job, cluster, instance, partition, queue)
              (max_over_time(sched_queue_oldest_wait_seconds[5m]) > 0 or rate(sched_queue_waiting_seconds_total[5m]) > 0)
            )
            unless on (job, cluster, instance) sched_leader == 0
          )

      # The ancestors of the starved. The rule reads its own last result, and so climbs one level at each evaluation.
      - record: scheduler:queue_starved_within:info
        expr: |
          group by (job, cluster, partition, queue) (
            label_replace(
              group by (job, cluster, partition, parent) (
                sched_queue_info{parent!=""}
                and on (job, cluster, partition, queue)
                (scheduler:queue_starved:ratio5m or scheduler:queue_starved_within:info)
              ),
              "queue", "$1", "parent", "(?s)(.*)"
            )
          )

      # It has no `instance`, and outlasts the minutes that a new leader needs to show the same.
      - alert: SchedulerQueueStarved
        expr: |
          scheduler:queue_starved:ratio5m
          unless on (job, cluster, partition, queue) scheduler:queue_starved_within:info
        for: 10m
        keep_firing_for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.queue }}{{ with $labels.partition }} in {{ . }}{{ end }}
            has work waiting that would fit inside its guarantee.
          status_page: >-
            {{ $scheduler := printf "{job=%q, cluster=%q}" $labels.job $labels.cluster -}}
            {{ with printf "sched_start_time_seconds%s unless sched_leader == 0" $scheduler | query -}}
            http://{{ first . | label "instance" }}/#queue={{ urlquery $labels.queue -}}
            {{ with $labels.partition }}&partition={{ urlquery . }}{{ end }}{{ end }}

      # A parent shows its children's waits, so only the lowest queue with an old wait is named.
      # The cluster, or a partition, is the parent "" of its top queues.
      - alert: SchedulerOldWait
        expr: |
          (
            sched_queue_oldest_wait_seconds > 3600
            or sched_partition_oldest_wait_seconds > 3600
            or (sched_oldest_wait_seconds > 3600 unless on (job, cluster, instance) sched_partition_oldest_wait_seconds > 3600)
          )
          unless on (job, cluster, instance, partition, queue) label_replace(
            count by (job, cluster, instance, partition, parent) (
              sched_queue_info and on (job, cluster, instance, partition, queue) sched_queue_oldest_wait_seconds > 3600
            ),
            "queue", "$1", "parent", "(?s)(.*)"
          )
          unless on (job, cluster, instance) sched_leader == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            A task in {{ or $labels.queue $labels.partition "the cluster" }} has waited {{ $value | humanizeDuration }}.
          status_page: >-
            http://{{ $labels.instance }}/#queue={{ urlquery $labels.queue -}}
            {{ with $labels.partition }}&partition={{ urlquery . }}{{ end }}

  - name: scheduler-work
    rules:
      # Kills and evictions are someone's decision, so they count as endings but not as failures.
      # No series says how swept tasks ended, so all of them are taken off the failures.
      - alert: SchedulerHighFailureRatio
        expr: |
          (
            sum without (state) (increase(sched_tasks_entered_total{state=~"failed|lost"}[15m]))
            - (increase(sched_swept_tasks_total[15m]) or 0 * group without (state) (sched_tasks_entered_total))
          ) / (
            sum without (state) (increase(sched_tasks_entered_total{state=~"finished|failed|killed|evicted|lost"}[15m]))
            - (increase(sched_swept_tasks_total[15m]) or 0 * group without (state) (sched_tasks_entered_total))
            >= 20
          ) > 0.25
          unless on (job, cluster, instance) sched_leader == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the tasks that end have failed or were lost."

      # A run is lost all at once, so a single long one could outweigh the hour.
      - alert: SchedulerWorkLostToPreemption
        expr: |
          rate(sched_lost_resource_seconds_total[1h]) / (rate(sched_resource_seconds_total[1h]) > 0) > 0.5
          and changes(sched_lost_resource_seconds_total[1h]) > 1
          unless on (job, cluster, instance) sched_leader == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            Preemption threw away {{ $value | humanizePercentage }} as much {{ $labels.resource }} time as the last hour used.

      - alert: SchedulerOverallocated
        expr: |
          (
            sched_resource{state="allocated"} > ignoring (state) (sched_resource{state="total"} >= 0)
            or sched_partition_resource{state="allocated"} > ignoring (state) (sched_partition_resource{state="total"} >= 0)
          )
          unless on (job, cluster, instance) sched_leader == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: 'More {{ $labels.resource }} is allocated than {{ or $labels.partition "the cluster" }} has.'

  - name: scheduler-process
    rules:
      # Prometheus stores the native histogram or the classic buckets, as it is configured.
      - record: scheduler:cycles:total
        expr: |
          sum without (operation) (
            sched_latency_seconds_count{operation=~"scheduling|scheduling_cycle"}
            or histogram_count(sched_latency_seconds{operation=~"scheduling|scheduling_cycle"})
          )

      # A scheduler may have reasons to allocate nothing, but none to stop looking.
      - alert: SchedulerStalled
        expr: |
          changes(scheduler:cycles:total[5m]) == 0 and scheduler:cycles:total > 0
          and on (job, cluster, instance) (
            sched_oldest_wait_seconds > 0
            or sched_resource{state="pending"} > 0
            or sched_tasks{state="pending"} > 0
            or (sched_tasks > 0 and on (job, cluster, instance, state) sched_state_info{kind="task", phase="waiting"})
          )
          unless on (job, cluster, instance) sched_leader == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Work is waiting, and the scheduler has stopped running its scheduling cycle."

      # Three times the host's own mean period. One that sweeps only when it takes over has no period.
      - alert: SchedulerSweepsStopped
        expr: |
          time() - sched_last_sweep_time_seconds
          > 3 * (sched_last_sweep_time_seconds - min_over_time(sched_last_sweep_time_seconds[1d]))
            / (changes(sched_last_sweep_time_seconds[1d]) >= 4)
          and changes(sched_last_sweep_time_seconds[5m]) == 0
          unless on (job, cluster, instance) sched_leader == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "The last sweep was {{ $value | humanizeDuration }} ago."

      # An interval is the time between two events, and is long by design.
      - alert: SchedulerSlow
        expr: |
          (
            histogram_quantile(0.99, rate(sched_latency_seconds{operation!~".*_interval"}[5m]))
            or histogram_quantile(0.99, rate(sched_latency_seconds_bucket{operation!~".*_interval"}[5m]))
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
      - alert: SchedulerMetricsStale
        expr: sched_stale == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The metrics have lost sight of the scheduler, so the alerts on its work are blind."
          status_page: "http://{{ $labels.instance }}/"

      # What was refused before the first scrape shows no increase. A refused declaration is missing until a restart.
      - alert: SchedulerMetricsRefused
        expr: |
          sched_refused_total{reason!~"unknown_task|unknown_app"} > 0
          and (
            increase(sched_refused_total[10m]) > 0
            or (sched_refused_total unless last_over_time(sched_refused_total[1h] offset 10m))
            or (sched_refused_total and on (job, cluster, instance) changes(sched_start_time_seconds[10m]) > 0)
            or sched_refused_total{reason=~"invalid_family|max_families|conflict"}
          )
        labels:
          severity: warning
        annotations:
          summary: "Calls were refused ({{ $labels.reason }}), so the metrics are incomplete."

      # The exporter goes on with the old certificate, until that expires.
      - alert: SchedulerMetricsBadCertificate
        expr: increase(sched_exporter_failures_total{cause="certificate"}[1h]) > 0
        labels:
          severity: warning
        annotations:
          summary: "The exporter could not use its renewed TLS files."

      # Some are normal for a while after a failover.
      - alert: SchedulerMetricsUnknownIds
        expr: increase(sched_refused_total{reason=~"unknown_task|unknown_app"}[10m]) > 0
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "Endings keep coming for ids that were never reported live ({{ $labels.reason }})."

      # Rows and pairs fill up in ordinary use, and then refuse nothing.
      - alert: SchedulerMetricsNearLimit
        expr: sched_library_used{limit!~".*_rows|preemption_pairs"} / sched_library_limit >= 0.8
        for: 10m
        labels:
          severity: info
        annotations:
          summary: "{{ $value | humanizePercentage }} of max_{{ $labels.limit }} is in use."
