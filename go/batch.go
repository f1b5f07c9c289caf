package schedmetrics

import (
	"fmt"
	"slices"
	"time"
	"unsafe"

	"schedmetrics/internal/abi"
)

// A Batch collects reports of tasks, and sends them to the library in one call. It copies what it is given, so
// the caller may reuse its buffers, and a batch that is itself reused allocates nothing. It is for one goroutine
// at a time.
type Batch struct {
	registry *Registry

	tasks    []abi.Task
	store    store
	queues   []*abi.Queue
	owners   []*handle[*abi.Queue] // keep those queues' handles from the garbage collector
	slips    []slipAt
	statuses []Status

	// Here, since on the stack it would be moved to the heap for each call.
	call bulkCall
}

type slipAt struct {
	index int
	slip  *refusal
}

// NewBatch gives an empty batch.
func (r *Registry) NewBatch() *Batch { return &Batch{registry: r} }

// ReportTask adds what [Queue.ReportTask] would report.
func (b *Batch) ReportTask(queue *Queue, task Task) { b.add(queue, &task, 0, 0) }

// RestoreTask adds what [Queue.RestoreTask] would report.
func (b *Batch) RestoreTask(queue *Queue, task Task, age time.Duration) {
	b.add(queue, &task, abi.REPORT_RESTORE, age)
}

func (b *Batch) add(queue *Queue, task *Task, flags uint32, age time.Duration) {
	if b == nil {
		return
	}
	index := len(b.tasks)
	// Beyond its length the slice has only zeros.
	b.tasks = slices.Grow(b.tasks, 1)[:index+1]
	task.copyTo(&b.tasks[index], &b.store, flags, age)
	owner := orZero(queue).handle
	b.queues, b.owners = append(b.queues, owner.get()), append(b.owners, owner)
	if slip := task.slip(); slip != nil {
		b.slips = append(b.slips, slipAt{index, slip})
	}
}

// Len gives the number of reports that have not been sent.
func (b *Batch) Len() int {
	if b == nil {
		return 0
	}
	return len(b.tasks)
}

// Send applies the reports in order, and empties the batch. Other reports may come between them. It gives each
// one's status, which is 0 for success, in a slice that the next Send reuses. The error is that of the first of
// the gravest: bad input comes before [ErrLimit], and that before [ErrUnknownID] and [ErrAdjusted].
func (b *Batch) Send() ([]Status, error) {
	if b == nil {
		b = new(Batch)
	}
	defer b.clear()
	err := b.send()
	return b.statuses, err
}

func (b *Batch) send() error {
	b.statuses = append(b.statuses[:0], make([]Status, len(b.tasks))...)
	var l loan
	defer l.Unpin()
	b.store.texts.pin(&l)
	b.store.amounts.pin(&l)
	status := abi.ShimReportTasks(b.registry.c(), firstAs[uintptr](b.queues), firstAs[uintptr](b.tasks), len(b.tasks),
		firstAs[int32](b.statuses), b.call.begin())
	err := b.call.end(status, b)
	explained := false
	for _, at := range b.slips {
		if !at.slip.explains(b.statuses[at.index]) {
			continue
		}
		b.statuses[at.index] = at.slip.status
		if !explained && at.slip.explains(Status(status)) {
			explained = true
			if slices.Index(b.statuses, at.slip.status) == at.index {
				err = fmt.Errorf("%w (report %d)", at.slip, at.index)
			}
		}
	}
	return err
}

func firstAs[To, From any](items []From) *To { return (*To)(unsafe.Pointer(unsafe.SliceData(items))) }

func (b *Batch) clear() {
	clear(b.tasks)
	clear(b.queues)
	clear(b.owners)
	b.tasks, b.queues, b.owners, b.slips = b.tasks[:0], b.queues[:0], b.owners[:0], b.slips[:0]
	b.store.texts.clear()
	b.store.amounts.clear()
}
