package schedmetrics

import "schedmetrics/internal/abi"

// A Queue is a queue of the tree, the cluster, or a partition's top.
type Queue struct {
	handle *handle[*abi.Queue]
	series *seriesTable
}

func newQueue(r *Registry, made *abi.Queue, err error) (*Queue, error) {
	if err != nil {
		return nil, err
	}
	return &Queue{own(r, made, abi.QueueFree), new(seriesTable)}, nil
}

func (q *Queue) c() *abi.Queue { return orZero(q).handle.get() }

// Cluster gives the nameless top of the tree, which takes the same calls as a queue.
func (r *Registry) Cluster() *Queue { return orZero(r).cluster }

// RegisterQueue registers a queue and its ancestors, unless they are there already.
func (r *Registry) RegisterQueue(path string) (*Queue, error) {
	var c call
	var made *abi.Queue
	status := abi.RegisterQueue(r.c(), lend(path), &made, c.begin())
	return newQueue(r, made, c.end(status, r))
}

// RemoveQueue removes a queue with its subtree, its series, and its live tasks and applications. Each
// task that was holding counts as a release. An unknown path is no error, unless a partition has it: remove
// that queue through the partition's top.
func (r *Registry) RemoveQueue(path string) error {
	var c bulkCall
	return c.end(abi.RemoveQueue(r.c(), lend(path), c.begin()), r)
}

// Rename moves the queue and its subtree to a new path in the same partition, with their sets, counts, tasks and
// applications. Handles follow. Nothing counts as an allocation, a release or an entry; the new queues' counters
// start at 0, and the old ancestors keep theirs. It is refused if the path is registered, or lies inside this queue.
func (q *Queue) Rename(newPath string) error {
	var c bulkCall
	return c.end(abi.RenameQueue(q.c(), lend(newPath), c.begin()), q)
}
