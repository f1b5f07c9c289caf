package schedmetrics

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"schedmetrics/internal/abi"
)

// Reconcile brings the queue's subtree into line with a list of all that is in it. It takes a mark, and calls list,
// which fetches the host's list and reports each item. If that returns nil, the tasks that were not listed get
// the ending, or with [NoState] are forgotten, and their number is returned.
//
// Events may be reported meanwhile, with no lock: a listed report never undoes a newer one, and a task that an
// event has named is not swept. For that the list must be fetched inside the function, and not before.
//
// The error is list's own, or else a refusal other than [ErrUnknownID] and [ErrAdjusted]. A refused
// report does not stop the others, and what it names is never swept for that.
func (q *Queue) Reconcile(ending State, list func(*Listing) error) (swept int, err error) {
	if list == nil {
		return 0, &refusal{ErrNullArgument, "the list function is nil"}
	}
	mark, err := q.registry().Mark()
	if err != nil {
		return 0, err
	}
	l := &Listing{top: q, mark: mark, batch: q.registry().NewBatch(), queues: map[string]*Queue{}}
	err = list(l)
	l.Flush()
	if err != nil {
		return 0, err
	}
	swept, err = q.SweepTasks(mark, ending)
	l.note(err)
	if l.sweepsApps && !l.missesApp {
		l.note(errorOf(q.SweepApps(mark, l.appEnding)))
	}
	if l.sweepsNodes && !l.missesNode {
		l.note(errorOf(q.SweepNodes(mark)))
	}
	return swept, l.refused
}

func errorOf[T any](_ T, err error) error { return err }

// A Listing takes the reports of one call of [Queue.Reconcile], and gives them its mark. It is for one goroutine
// at a time.
type Listing struct {
	top    *Queue
	mark   Mark
	batch  *Batch
	queues map[string]*Queue

	sweepsApps, sweepsNodes bool
	appEnding               State

	refused error
	// One that may be live was listed, but the library has not seen it, so a sweep would end it.
	missesApp, missesNode bool
}

// Enough to spread the cost of a call, and few enough to stay in the processor's cache.
const tasksPerBatch = 256

// Queue registers a queue under the cluster or the partition's top that is being reconciled, once for the
// listing. If that is refused it gives nil, and Reconcile returns the error.
func (l *Listing) Queue(path string) *Queue {
	queue, known := l.queues[path]
	if !known {
		var err error
		copied := strings.Clone(path)
		queue, err = l.top.RegisterQueue(copied)
		l.note(err)
		l.queues[copied] = queue
	}
	return queue
}

// ReportTask is [Queue.ReportTask]. Tasks are sent in batches.
func (l *Listing) ReportTask(queue *Queue, task Task) { l.add(queue, &task, 0, 0) }

// RestoreTask is [Queue.RestoreTask].
func (l *Listing) RestoreTask(queue *Queue, task Task, age time.Duration) {
	l.add(queue, &task, abi.REPORT_RESTORE, age)
}

func (l *Listing) add(queue *Queue, task *Task, flags uint32, age time.Duration) {
	task.Mark = l.mark
	l.batch.add(queue, task, flags, age)
	if l.batch.Len() == tasksPerBatch {
		l.Flush()
	}
}

// Flush sends the tasks that have been listed so far, for a host that must report something after them.
func (l *Listing) Flush() {
	defer l.batch.clear()
	var gravest Status
	err := l.batch.send()
	if !errors.As(err, &gravest) {
		return
	}
	if index := slices.Index(l.batch.statuses, gravest); index >= 0 {
		err = fmt.Errorf("the listed task %q: %w", copyText(l.batch.tasks[index].Id), err)
	}
	l.note(err)
}

// ReportApp is [Queue.ReportAppWith].
func (l *Listing) ReportApp(queue *Queue, app App) {
	app.Mark = l.mark
	l.noteApp(queue.ReportAppWith(app))
}

// RestoreApp is [Queue.RestoreAppWith].
func (l *Listing) RestoreApp(queue *Queue, app App, age time.Duration) {
	app.Mark = l.mark
	l.noteApp(queue.RestoreAppWith(app, age))
}

// ReportNode is [Queue.ReportNode].
func (l *Listing) ReportNode(top *Queue, node Node) {
	err := top.ReportNode(node)
	l.note(err)
	// At a limit only the sweep can make room.
	l.missesNode = l.missesNode || err != nil && !errors.Is(err, ErrLimit)
}

// SweepApps says that the list has every application too, so that the others get the ending if it is whole.
func (l *Listing) SweepApps(ending State) { l.sweepsApps, l.appEnding = true, ending }

// SweepNodes says that the list has every node too, so that the others are removed if it is whole.
func (l *Listing) SweepNodes() { l.sweepsNodes = true }

func (l *Listing) note(err error) {
	if l.refused == nil && !isHarmless(err) {
		l.refused = err
	}
}

func (l *Listing) noteApp(err error) {
	l.note(err)
	l.missesApp = l.missesApp || errors.Is(err, ErrNullArgument)
}

func isHarmless(err error) bool { return errors.Is(err, ErrUnknownID) || errors.Is(err, ErrAdjusted) }
