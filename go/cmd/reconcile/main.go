// Reconcile is a scheduler that polls a list of pods and misses their deletions, as two replicas that take
// turns to lead. Read reconciler.go: the rest is a simulation, which prints the truth beside the metrics.
package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"schedmetrics"
)

const passesPerTerm, terms = 50, 4

// simulate shows the cluster and the leader to observe, after each takeover and each other pass.
func simulate(observe func(c *cluster, leader *schedmetrics.Registry, tookOver bool)) error {
	c := &cluster{random: rand.New(rand.NewPCG(1, 1)), now: time.Unix(1_700_000_000, 0)}
	var replicas [2]*reconciler
	for i := range replicas {
		replica, err := newReconciler(schedmetrics.Options{ManualClock: true, StartTime: c.now})
		if err != nil {
			return err
		}
		defer replica.registry.Close()
		replicas[i] = replica
	}
	for pass := range terms * passesPerTerm {
		c.advance()
		term, tookOver := pass/passesPerTerm, pass%passesPerTerm == 0
		leader, follower := replicas[term%2], replicas[(term+1)%2]
		err := errors.Join(leader.registry.SetTime(c.now), follower.registry.SetTime(c.now))
		if tookOver {
			err = errors.Join(err, follower.standBy(), leader.takeOver(c.list, c.now))
		} else {
			err = errors.Join(err, leader.reconcile(c.list, c.now))
		}
		if err != nil {
			return err
		}
		observe(c, leader.registry, tookOver)
	}
	return nil
}

func main() {
	err := simulate(func(c *cluster, leader *schedmetrics.Registry, tookOver bool) {
		if tookOver {
			fmt.Println("another replica leads")
		}
		shown, _ := leader.ReadSample("sched_resource", schedmetrics.Labels{"state": "allocated"})
		swept, _ := leader.ReadSample("sched_swept_tasks_total", nil)
		fmt.Printf("%s  %2g GPUs in use, %2g shown; %g pods swept\n", c.now.UTC().Format(time.TimeOnly), c.gpusOf(running), shown, swept)
	})
	if err != nil {
		log.Fatal(err)
	}
}
