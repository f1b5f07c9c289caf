# Alerts on the native page, under the default namespace `sched`, for Prometheus 2.42 or later.
# docs/alerts.md has a runbook for each. prometheus-rule.yml is made from this file, by `make monitoring`.
#
# A scheduler is a (job, cluster, instance), and those that share a (job, cluster) elect one leader.
# The label `cluster` may be absent. Alerts about work leave out a scheduler that says it stands by.
groups:
  - name: scheduler-queues
    rules:
      # The shortfalls that are worth a warning. Each is a tenth of what the queue should hold, give or take rounding.
      # A busy queue is starved for the moments that each task waits, so a wait must be old too. Direct sums have
      # no waits, and need instead that someone borrows.
      - record: scheduler:queue_shortfall:amount
        expr: |
          max by (job, cluster, partition, queue, resource) (
            sched_queue_shortfall{promise="guaranteed"} > 0
            and ignoring (promise) (
              9.001 * sched_queue_shortfall{promise="guaranteed"}
              >= ignoring (promise) (
                sched_queue_limit_usage_ratio{limit="guaranteed"}
                * ignoring (limit, state) sched_queue_resource{state="guaranteed"}
              )
            )
            and (
              sched_queue_shortfall
              and on (job, cluster, instance, partition, queue) sched_queue_starved_wait_seconds >= 300
              or
              sched_queue_shortfall
              and on (job, cluster, instance, partition, resource) sched_queue_borrowed > 0
              unless on (job, cluster, instance, partition, queue) (
                sched_queue_starved_wait_seconds > 0
                or sched_queue_waiting_tasks > 0 and ignoring (cause) sched_queue_oldest_wait_seconds < 300
              )
            )
            unless on (job, cluster, instance) sched_leader == 0
          )

      # For each of those queues, when the longest wait that starves it began. Direct sums give 0.
      - record: scheduler:queue_starved_since:time
        expr: |
          max by (job, cluster, partition, queue) (
            timestamp(sched_queue_starved_wait_seconds) - (sched_queue_starved_wait_seconds > 0)
            and on (job, cluster, partition, queue) scheduler:queue_shortfall:amount
            unless on (job, cluster, instance) sched_leader == 0
          )
          or 0 * group without (resource) (scheduler:queue_shortfall:amount)

      # The earliest of those among a queue's descendants. The rule reads its own last result, and so climbs one
      # level at each evaluation.
      - record: scheduler:queue_starved_within:time
        expr: |
          min by (job, cluster, partition, queue) (
            label_replace(
              min by (job, cluster, partition, parent) (
                sched_queue_info{parent!=""}
                * on (job, cluster, partition, queue) group_left min by (job, cluster, partition, queue) (
                  {__name__=~"scheduler:queue_starved_(since|within):time"}
                )
              ),
              "queue", "$1", "parent", "(?s)(.*)"
            )
          )

      # A parent is left out if a starved descendant has its longest wait. The borrower that the text names is a
      # sibling of the queue or of an ancestor.
      # It has no `instance`, and outlasts the minutes that a new leader needs to show the same.
      - alert: SchedulerQueueStarved
        expr: |
          scheduler:queue_starved_since:time
          unless scheduler:queue_starved_within:time <= scheduler:queue_starved_since:time + 60
        for: 10m
        keep_firing_for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $pool := printf "job=%q, cluster=%q, partition=%q" $labels.job $labels.cluster $labels.partition -}}
            {{ $short := printf "scheduler:queue_shortfall:amount{%s, queue=%q}" $pool $labels.queue -}}
            {{ $labels.queue }}{{ with $labels.partition }} in {{ . }}{{ end }} is short of its guarantee by
            {{- range $i, $amount := $short | query | sortByLabel "resource" }}{{ if $i }} and{{ end }}
            {{ humanize (value $amount) }} {{ label "resource" $amount }}{{ end }}.
            {{ $borrowed := printf "topk(100, sched_queue_borrowed{%s} > 0 and on (resource) %s)" $pool $short -}}
            {{ $parents := "on (job, cluster, instance, partition, queue) group_left (parent) sched_queue_info" -}}
            {{ $tasks := printf "sched_queue_obstacle_tasks{%s, queue=%q," $pool $labels.queue -}}
            {{ $has_room := printf "sum(%s obstacle='none'} > 0) unless sum(%s obstacle=~'limit|full|fragmented|placement'} > 0)" $tasks $tasks -}}
            {{ $borrower := "" -}}
            {{ range printf "sort(%s * %s unless on () (%s))" $borrowed $parents $has_room | query -}}
            {{ $is_beside := or (eq (label "parent" .) "") (match (printf `^\Q%s\E[./:]` (label "parent" .)) $labels.queue) -}}
            {{ if and $is_beside (not (match (printf `^\Q%s\E([./:]|$)` (label "queue" .)) $labels.queue)) -}}
            {{ $borrower = printf "%s borrows %s %s" (label "queue" .) (humanize (value .)) (label "resource" .) -}}
            {{ end }}{{ end -}}
            {{ with $borrower }}{{ . }}, and preemption is not taking it back.
            {{- else }}No borrower keeps its work out, so something else keeps the scheduler from starting it.{{ end }}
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
          severity: info
        annotations:
          summary: >-
            A task in {{ or $labels.queue $labels.partition "the cluster" }} has waited {{ $value | humanizeDuration }}.
          status_page: >-
            http://{{ $labels.instance }}/#queue={{ urlquery $labels.queue -}}
            {{ with $labels.partition }}&partition={{ urlquery . }}{{ end }}

  - name: scheduler-nodes
    rules:
      # A pool is a partition, or else the cluster. The cluster's series include the partitions', so those are taken off.
      - record: scheduler:pool_nodes:amount
        expr: |
          sched_partition_node_resource{state=~"capacity|unusable"}
          or sched_node_resource{state=~"capacity|unusable"} - sum without (partition) (sched_partition_node_resource)
          or sched_node_resource{state=~"capacity|unusable"}

      - record: scheduler:pool_pending:amount
        expr: |
          sched_partition_resource{state="pending"}
          or sched_resource{state="pending"} - sum without (partition) (sched_partition_resource)
          or sched_resource{state="pending"}

      - record: scheduler:pool_without_room:tasks
        expr: |
          sum without (obstacle) (
            sched_partition_obstacle_tasks{obstacle=~"full|fragmented"}
            or sched_obstacle_tasks{obstacle=~"full|fragmented"} - sum without (partition) (sched_partition_obstacle_tasks)
            or sched_obstacle_tasks{obstacle=~"full|fragmented"}
          )

      # The types of which a quarter is unusable while work waits for them.
      - record: scheduler:pool_unusable:amount
        expr: |
          max by (job, cluster, partition, resource) (
            scheduler:pool_nodes:amount{state="unusable"} > 0
            and ignoring (state) (
              3 * scheduler:pool_nodes:amount{state="unusable"} >= ignoring (state) scheduler:pool_nodes:amount{state="capacity"}
            )
            and ignoring (state) scheduler:pool_pending:amount > 0
            and on (job, cluster, instance, partition) scheduler:pool_without_room:tasks > 0
            unless on (job, cluster, instance) sched_leader == 0
          )

      - alert: SchedulerNodesUnusable
        expr: group without (resource) (scheduler:pool_unusable:amount)
        for: 10m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $pool := printf "job=%q, cluster=%q, partition=%q" $labels.job $labels.cluster $labels.partition -}}
            Work waits in {{ or $labels.partition "the cluster" }}, whose failed or drained nodes have
            {{- range $i, $amount := printf "scheduler:pool_unusable:amount{%s}" $pool | query | sortByLabel "resource" }}
            {{- if $i }} and{{ end }} {{ humanize (value $amount) }} {{ label "resource" $amount }}{{ end }}.

  - name: scheduler-work
    rules:
      # A job that fails is its user's matter, and a kill or an eviction is someone's decision. Only `lost` is the
      # cluster's failure. No series says how swept tasks ended, so all of them are taken off.
      - alert: SchedulerHighFailureRatio
        expr: |
          (
            sum without (state) (increase(sched_tasks_entered_total{state="lost"}[15m]))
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
          summary: "{{ $value | humanizePercentage }} of the tasks that end were lost, most likely with their nodes."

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
            The victims most likely run long, and save nothing.

      # Work goes on running on a drained node, which a host's total may leave out. Some schedulers overcommit on purpose.
      - alert: SchedulerOverallocated
        expr: |
          (
            sched_resource{state="allocated"} > ignoring (state) (sched_resource{state="total"} >= 0)
            or sched_partition_resource{state="allocated"} > ignoring (state) (sched_partition_resource{state="total"} >= 0)
          )
          unless ignoring (state) (
            sched_resource{state="allocated"} - ignoring (state) sched_resource{state="total"}
            <= ignoring (state) sched_node_resource{state="unusable"}
            or sched_partition_resource{state="allocated"} - ignoring (state) sched_partition_resource{state="total"}
            <= ignoring (state) sched_partition_node_resource{state="unusable"}
          )
          unless on (job, cluster, instance) sched_leader == 0
        for: 10m
        labels:
          severity: info
        annotations:
          summary: >-
            {{ humanize $value }} {{ $labels.resource }} is allocated, more than {{ or $labels.partition "the cluster" }} has.
            Either it is overcommitted, or releases are not reported.

  - name: scheduler-process
    rules:
      # Prometheus stores the native histogram or the classic buckets, as it is configured.
      - record: scheduler:cycles:total
        expr: |
          sum without (operation) (
            sched_latency_seconds_count{operation=~"scheduling|scheduling_cycle"}
            or histogram_count(sched_latency_seconds{operation=~"scheduling|scheduling_cycle"})
          )

      # A scheduler may have reasons to allocate nothing, but none to stop looking. One that hangs in its first cycle
      # has no pulse yet: then an earlier one's counts, or that it leads and has never started work that has room.
      - alert: SchedulerStalled
        expr: |
          group by (job, cluster) (
            (
              sched_oldest_wait_seconds > 0
              or sched_resource{state="pending"} > 0
              or sched_tasks{state="pending"} > 0
              or (sched_tasks > 0 and on (job, cluster, instance, state) sched_state_info{kind="task", phase="waiting"})
            )
            and on (job, cluster) (
              last_over_time(scheduler:cycles:total[1d])
              or sched_leader == 1 and sched_allocations_total == 0 and rate(sched_underused_seconds_total[5m]) > 0.9
            )
            unless on (job, cluster, instance) increase(scheduler:cycles:total[5m]) > 0
            unless on (job, cluster, instance) sched_leader == 0
          )
        for: 5m
        keep_firing_for: 10m
        labels:
          severity: critical
        annotations:
          summary: >-
            Work is waiting{{ with $labels.cluster }} in {{ . }}{{ end }}, and the scheduler has run no cycle for
            over 5 minutes. Its loop most likely hangs.

      # When each scheduler was last scraped. That of a failing target is kept, or its alert would end after a day.
      - record: scheduler:last_seen:time
        expr: |
          max_over_time(timestamp(sched_start_time_seconds)[1d:1m])
          or scheduler:last_seen:time and on (job, instance) up == 0

      # A target that fails, unless another leads or has started since. Under service discovery a dead target may
      # vanish instead, and then none is left.
      - alert: SchedulerDown
        expr: |
          time() - max by (job, cluster) (
            scheduler:last_seen:time and on (job, instance) up == 0
            unless on (job, cluster) (sched_leader == 1 unless on (job, instance) up == 0)
            unless (
              scheduler:last_seen:time
              < on (job, cluster) group_left max by (job, cluster) (sched_start_time_seconds unless sched_leader == 0)
            )
            or
            scheduler:last_seen:time > time() - 6 * 3600 unless on (job, cluster) sched_start_time_seconds
          ) > 150
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: >-
            The scheduler{{ with $labels.cluster }} of {{ . }}{{ end }} has not answered for {{ $value | humanizeDuration }},
            and none leads in its place. Its process has most likely died.

      # Three times the host's own mean period. One that sweeps only when it takes over has no period.
      - record: scheduler:sweep_patience:seconds
        expr: |
          3 * (sched_last_sweep_time_seconds - min_over_time(sched_last_sweep_time_seconds[1d]))
          / (changes(sched_last_sweep_time_seconds[1d]) >= 4)

      # Time on standby does not count.
      - alert: SchedulerSweepsStopped
        expr: |
          time() - sched_last_sweep_time_seconds > scheduler:sweep_patience:seconds
          and changes(sched_last_sweep_time_seconds[5m]) == 0
          unless time() - max_over_time(timestamp(sched_leader == 0)[1d:1m]) <= scheduler:sweep_patience:seconds
          unless on (job, cluster, instance) sched_stale == 1
          unless on (job, cluster, instance) sched_leader == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "The last sweep was {{ $value | humanizeDuration }} ago. The reconcile loop most likely hangs."

      - alert: SchedulerSlow
        expr: |
          (
            histogram_quantile(0.99, rate(sched_latency_seconds{operation=~"scheduling|scheduling_cycle"}[5m]))
            or histogram_quantile(0.99, rate(sched_latency_seconds_bucket{operation=~"scheduling|scheduling_cycle"}[5m]))
          ) > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            The 99th percentile of {{ $labels.operation }} is {{ $value | humanizeDuration }}.
            The scheduler most likely has more waiting work than processor time.

      # Looks back, so that it also fires when every scheduler is down.
      - alert: SchedulerNoLeader
        expr: |
          count by (job, cluster) (last_over_time(sched_leader[6h]))
          unless on (job, cluster) sched_leader == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "No scheduler{{ with $labels.cluster }} of {{ . }}{{ end }} says that it leads. Their election has failed."

      - alert: SchedulerSeveralLeaders
        expr: sum by (job, cluster) (sched_leader) > 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: >-
            {{ $value }} schedulers{{ with $labels.cluster }} of {{ . }}{{ end }} say that they lead.
            Their network is split, or two clusters have the same labels.

  - name: scheduler-metrics
    rules:
      - alert: SchedulerMetricsStale
        expr: sched_stale == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The metrics have lost sight of the scheduler, so the alerts on its work are blind. It may be down."
          status_page: "http://{{ $labels.instance }}/"

      # What was refused before the first scrape shows no increase. A refused declaration is missing until a restart.
      - record: scheduler:refused:recently
        expr: |
          sched_refused_total{reason!~"unknown_task|unknown_app"} > 0
          and (
            increase(sched_refused_total[10m]) > 0
            or (sched_refused_total unless last_over_time(sched_refused_total[1h] offset 10m))
            or (sched_refused_total and on (job, cluster, instance) changes(sched_start_time_seconds[10m]) > 0)
            or sched_refused_total{reason=~"invalid_family|max_families|conflict"}
          )

      # An operator can raise a limit, and until then work is missing from the page.
      - alert: SchedulerMetricsRefused
        expr: scheduler:refused:recently{reason=~"max_.*", reason!~"max_text_bytes|max_statuses"}
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} calls were refused at the limit {{ $labels.reason }}, so the metrics are incomplete."

      # Only a change to the scheduler's code mends these.
      - alert: SchedulerMetricsBadInput
        expr: |
          scheduler:refused:recently{reason!~"max_.*"} or scheduler:refused:recently{reason=~"max_text_bytes|max_statuses"}
        labels:
          severity: info
        annotations:
          summary: "{{ $value }} calls were refused or adjusted ({{ $labels.reason }})."

      # The exporter goes on with the old certificate, until that expires.
      - alert: SchedulerMetricsBadCertificate
        expr: increase(sched_exporter_failures_total{cause="certificate"}[1h]) > 0
        labels:
          severity: warning
        annotations:
          summary: "The exporter could not use its renewed TLS files, and still serves the old certificate."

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
