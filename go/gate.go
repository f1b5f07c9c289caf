package schedmetrics

import (
	"math"
	"sync/atomic"
)

// A goroutine that waits inside the library holds a thread, and a Go program that runs out of threads
// dies. So each call that can wait passes a gate, where those beyond its width wait as goroutines.
var (
	modelGate = newGate(modelGateWidth)
	readGate  = newGate(readGateWidth)
	bulkGate  = newGate(bulkGateWidth)
	pageGate  = newGate(pageGateWidth)
)

const (
	// For reports, and the other short calls that take one of the library's locks.
	modelGateWidth = 32
	// For readings. A report may have to wait for each that is inside.
	readGateWidth = 2
	// For removals, resets, sweeps and batches. They let reports pass while they work, so they must not fill their gate.
	bulkGateWidth = 8
	// For the calls that take a snapshot. They wait for the host's code, which may need the other gates.
	pageGateWidth = 2 * maxReplies
)

// A gate is a semaphore that costs one atomic add each way while it has room.
type gate struct {
	// The width, less the callers that are inside or waiting.
	vacancies atomic.Int32
	turns     chan struct{}
}

func newGate(width int32) *gate {
	g := &gate{turns: make(chan struct{}, math.MaxInt32)}
	g.vacancies.Store(width)
	return g
}

func (g *gate) enter() {
	if g.vacancies.Add(-1) < 0 {
		<-g.turns
	}
}

func (g *gate) leave() {
	if g.vacancies.Add(1) <= 0 {
		g.turns <- struct{}{}
	}
}
