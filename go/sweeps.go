package schedmetrics

import "schedmetrics/internal/abi"

// A Mark is a point in the order of a registry's reports. It is a plain value, so sweeps can overlap. The
// zero Mark sweeps nothing.
type Mark uint64

// Mark begins a sweep: a scheduler takes a mark, reports all that it sees, and sweeps what is left.
// [Queue.Reconcile] does all three.
func (r *Registry) Mark() (Mark, error) {
	var c call
	var mark uint64
	status := abi.Mark(r.c(), &mark, c.begin())
	return Mark(mark), c.end(status, r)
}

// SweepTasks reports the ending for each task of the subtree that has not been seen since the mark, and
// gives their number. With [NoState] it only forgets them, as a new leader does.
func (q *Queue) SweepTasks(mark Mark, ending State) (int, error) {
	var c bulkCall
	var swept uint64
	status := abi.SweepTasks(q.c(), uint64(mark), uint32(ending), &swept, c.begin())
	return int(swept), c.end(status, q)
}

// SweepApps is [Queue.SweepTasks] for applications.
func (q *Queue) SweepApps(mark Mark, ending State) (int, error) {
	var c bulkCall
	var swept uint64
	status := abi.SweepApps(q.c(), uint64(mark), uint32(ending), &swept, c.begin())
	return int(swept), c.end(status, q)
}

// SweepNodes removes the nodes that have not been reported since the mark, and gives their number. The
// queue is a partition's top, or the cluster, which includes the partitions.
func (q *Queue) SweepNodes(mark Mark) (int, error) {
	var c bulkCall
	var swept uint64
	status := abi.SweepNodes(q.c(), uint64(mark), &swept, c.begin())
	return int(swept), c.end(status, q)
}
