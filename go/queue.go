package schedmetrics

// #include "shim.h"
import "C"

// A Queue is a queue of the tree, or the cluster.
type Queue struct {
	handle *handle[*C.schedm_queue_t]
}

func newQueue(r *Registry, made *C.schedm_queue_t) *Queue {
	return &Queue{own(r, made, func(made *C.schedm_queue_t) { C.schedm_queue_free(made) })}
}

func (q *Queue) c() *C.schedm_queue_t { return orZero(q).handle.get() }

// Cluster gives the nameless top of the tree, which takes the same calls as a queue.
func (r *Registry) Cluster() *Queue { return orZero(r).cluster }

// RegisterQueue registers a queue and its ancestors, unless they are there already.
func (r *Registry) RegisterQueue(path string) (*Queue, error) {
	var c call
	var made *C.schedm_queue_t
	if err := c.end(C.schedm_register_queue(r.c(), lend(path), &made, &c.error), r); err != nil {
		return nil, err
	}
	return newQueue(r, made), nil
}

// RemoveQueue removes a queue with its subtree, its series, and its live tasks and applications. Each
// task that was holding counts as a release. An unknown path is no error.
func (r *Registry) RemoveQueue(path string) error {
	var c call
	return c.end(C.schedm_remove_queue(r.c(), lend(path), &c.error), r)
}

// Reset is [Registry.Reset] for one queue, and not its children.
func (q *Queue) Reset() error { return q.reset(0) }

// ResetWithCounters is [Registry.ResetWithCounters] for one queue, and not its children. With roll-up,
// its ancestors keep what it had counted.
func (q *Queue) ResetWithCounters() error { return q.reset(C.SCHEDM_RESET_COUNTERS) }

func (q *Queue) reset(flags C.uint32_t) error {
	var c call
	return c.end(C.schedm_reset_queue(q.c(), flags, &c.error), q)
}
