package schedmetrics

import "schedmetrics/internal/abi"

// A Node is a node's report, which replaces the last one of its id.
type Node struct {
	ID string
	// In the host's words. Only an "active" node offers anything, which is also what "" and "Ready" mean. One that
	// is idle on purpose is "off".
	State string
	// A negative amount counts as 0.
	Capacity, Free []Amount
	// For a node of a partition, the names of the others that it is in.
	Also []string
}

// ReportNode reports a node of the cluster, or of the partition whose top this is.
func (q *Queue) ReportNode(node Node) error {
	report := abi.Node{Size: abi.SizeofNode, Id: lend(node.ID), State: lend(node.State)}
	report.Capacity, report.CapacityCount = lendAmounts(node.Capacity)
	report.FreeAmounts, report.FreeCount = lendAmounts(node.Free)
	// A copy, since to pin the names themselves would move every node's amounts to the heap.
	if len(node.Also) > 0 {
		var l loan
		defer l.Unpin()
		report.Also, report.AlsoCount = l.texts(cloneAll(node.Also))
	}
	var c call
	return c.end(abi.ShimReportNode(q.c(), &report, c.begin()), q)
}

// RemoveNode removes a node. An unknown id is no error.
func (r *Registry) RemoveNode(id string) error {
	var c call
	return c.end(abi.RemoveNode(r.c(), lend(id), c.begin()), r)
}

// DeclareShape names an ask, of amounts above 0, so that sched_shape_fits shows how many such tasks would
// fit on the nodes. There are at most 16.
func (r *Registry) DeclareShape(name string, amounts ...Amount) error {
	var c call
	first, count := lendAmounts(amounts)
	return c.end(abi.DeclareShape(r.c(), lend(name), first, count, c.begin()), r)
}
