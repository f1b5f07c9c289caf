package schedmetrics

import "schedmetrics/internal/abi"

// A Queue is a queue of the tree, or the cluster.
type Queue struct {
	handle *handle[*abi.Queue]
}

func newQueue(r *Registry, made *abi.Queue) *Queue {
	return &Queue{own(r, made, func(made *abi.Queue) { abi.QueueFree(made) })}
}

func (q *Queue) c() *abi.Queue { return orZero(q).handle.get() }

// Cluster gives the nameless top of the tree, which takes the same calls as a queue.
func (r *Registry) Cluster() *Queue { return orZero(r).cluster }

// RegisterQueue registers a queue and its ancestors, unless they are there already.
func (r *Registry) RegisterQueue(path string) (*Queue, error) {
	var c call
	var made *abi.Queue
	if err := c.end(abi.RegisterQueue(r.c(), lend(path), &made, c.begin()), r); err != nil {
		return nil, err
	}
	return newQueue(r, made), nil
}

// RemoveQueue removes a queue with its subtree, its series, and its live tasks and applications. Each
// task that was holding counts as a release. An unknown path is no error.
func (r *Registry) RemoveQueue(path string) error {
	var c call
	return c.end(abi.RemoveQueue(r.c(), lend(path), c.begin()), r)
}

// Reset is [Registry.Reset] for one queue, and not its children.
func (q *Queue) Reset() error { return q.reset(0) }

// ResetWithCounters is [Registry.ResetWithCounters] for one queue, and not its children. With roll-up,
// its ancestors keep what it had counted.
func (q *Queue) ResetWithCounters() error { return q.reset(abi.RESET_COUNTERS) }

func (q *Queue) reset(flags uint32) error {
	var c call
	return c.end(abi.ResetQueue(q.c(), flags, c.begin()), q)
}
