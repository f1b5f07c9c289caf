package main

import (
	"errors"
	"testing"

	"schedmetrics"
	"schedmetrics/internal/check"
)

func TestTheLeaderShowsTheTruthAndATakeoverCountsNothing(t *testing.T) {
	counted := map[*schedmetrics.Registry][2]float64{}
	var lost, takeovers float64
	check.OK(simulate(func(c *cluster, leader *schedmetrics.Registry, tookOver bool) {
		read := func(name string, labels schedmetrics.Labels) float64 {
			value, err := leader.ReadSample(name, labels)
			if !errors.Is(err, schedmetrics.ErrNotFound) {
				check.OK(err)
			}
			return value
		}
		var oldestWait float64
		for _, p := range c.pods {
			if p.phase == pending {
				oldestWait = max(oldestWait, c.now.Sub(p.created).Seconds())
			}
		}
		check.Equal(t, read("sched_resource", schedmetrics.Labels{"state": "allocated"}), c.gpusOf(running))
		check.Equal(t, read("sched_by_user_resource", schedmetrics.Labels{"phase": "waiting"}), c.gpusOf(pending))
		check.Equal(t, read("sched_oldest_wait_seconds", nil), oldestWait)
		check.Equal(t, read("sched_leader", nil), 1)
		check.Equal(t, read("sched_refused_total", nil), 0)
		counters := [2]float64{read("sched_tasks_entered_total", nil), read("sched_releases_total", nil)}
		if tookOver {
			check.Equal(t, counters, counted[leader])
			takeovers++
		}
		counted[leader] = counters
		lost = read("sched_tasks_entered_total", schedmetrics.Labels{"state": "lost"})
	}))
	check.Equal(t, takeovers, terms)
	check.Equal(t, lost > 0, true)
}
