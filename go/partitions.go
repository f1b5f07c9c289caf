package schedmetrics

import "schedmetrics/internal/abi"

// RegisterPartition registers a tree of its own under the cluster, unless it is there already. It gives the
// partition's nameless top, which takes the same calls as the cluster.
func (r *Registry) RegisterPartition(name string) (*Queue, error) {
	var c call
	var made *abi.Queue
	status := abi.RegisterPartition(r.c(), lend(name), &made, c.begin())
	return newQueue(r, made, c.end(status, r))
}

// RemovePartition is [Registry.RemoveQueue] for a partition. Its nodes go too.
func (r *Registry) RemovePartition(name string) error {
	var c bulkCall
	return c.end(abi.RemovePartition(r.c(), lend(name), c.begin()), r)
}

// RegisterQueue is [Registry.RegisterQueue] under a partition's top, or under the cluster.
func (q *Queue) RegisterQueue(path string) (*Queue, error) {
	var c call
	var made *abi.Queue
	status := abi.RegisterQueueIn(q.c(), lend(path), &made, c.begin())
	return newQueue(q.registry(), made, c.end(status, q))
}

// FindQueue gives a queue that is registered under a partition's top or under the cluster, or else [ErrNotFound].
func (q *Queue) FindQueue(path string) (*Queue, error) {
	var c call
	var found *abi.Queue
	status := abi.FindQueue(q.c(), lend(path), &found, c.begin())
	return newQueue(q.registry(), found, c.end(status, q))
}

// RemoveQueue is [Registry.RemoveQueue] under a partition's top, or under the cluster.
func (q *Queue) RemoveQueue(path string) error {
	var c bulkCall
	return c.end(abi.RemoveQueueIn(q.c(), lend(path), c.begin()), q)
}
