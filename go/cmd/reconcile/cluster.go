package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

const clusterGPUs = 32

type phase int

const (
	pending phase = iota
	running
	succeeded
)

type pod struct {
	name, queue, user     string
	gpus                  float64
	phase                 phase
	created, inPhaseSince time.Time
}

// A cluster is a simulation, which gives its list of pods and tells nobody of a deletion.
type cluster struct {
	random  *rand.Rand
	now     time.Time
	pods    []*pod
	created int
}

func (c *cluster) list() ([]*pod, error) { return c.pods, nil }

func (c *cluster) advance() {
	c.now = c.now.Add(10 * time.Second)
	c.pods = slices.DeleteFunc(c.pods, func(p *pod) bool {
		return c.random.IntN(25) == 0 || p.phase == succeeded && c.now.Sub(p.inPhaseSince) > 30*time.Second
	})
	for range c.random.IntN(4) {
		c.create()
	}
	for _, p := range c.pods {
		switch {
		case p.phase == running && c.random.IntN(8) == 0:
			p.phase, p.inPhaseSince = succeeded, c.now
		case p.phase == pending && c.gpusOf(running)+p.gpus <= clusterGPUs:
			p.phase, p.inPhaseSince = running, c.now
		}
	}
}

func (c *cluster) create() {
	c.created++
	c.pods = append(c.pods, &pod{
		name:         fmt.Sprint("pod-", c.created),
		queue:        []string{"root.research", "root.serving"}[c.random.IntN(2)],
		user:         []string{"user-a", "user-b", "user-c"}[c.random.IntN(3)],
		gpus:         []float64{1, 2, 4, 8}[c.random.IntN(4)],
		created:      c.now,
		inPhaseSince: c.now,
	})
}

func (c *cluster) gpusOf(wanted phase) (gpus float64) {
	for _, p := range c.pods {
		if p.phase == wanted {
			gpus += p.gpus
		}
	}
	return gpus
}
