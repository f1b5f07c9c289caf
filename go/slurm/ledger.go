package main

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// In seconds. A job that has left its run stays as it was for so long, for accounting to say how the run ended.
const patienceWithAccounting = 120

// Each move of the clock can cost a pass over the cluster. So in one poll, the moves times the jobs and nodes stay
// below this.
const clockBudget = 200_000

// A ledger keeps the library's tasks in step with Slurm's jobs. Each attempt of a job is one life of a task, which is
// counted once whether squeue or sacct tells of it, or both.
type ledger struct {
	*mirror
	survey *survey // the one that is being applied
	first  bool    // what the first poll finds was counted by the companion before this one

	tasks map[string]*task
	ended map[string]attempt // the last of each job, back to the horizon
	taken map[string]bool    // the tasks that have left their array's row in this poll
	// By array, back to the horizon: its row each time that tasks of it were taken for cancelled.
	shrunk map[string][]*job

	causeByReason map[string]string
}

// A task is what the library has under an id.
type task struct {
	*job         // as last reported
	state        string
	count        int
	wasSuspended bool
	missingSince int64 // when squeue stopped showing this attempt, or 0
}

type attempt struct{ submit, end int64 }

// An event is something that happened between two polls.
type event struct {
	at   int64
	step step
	job  *job
}

type step int

const (
	becameEligible step = iota
	started
	ended
)

// byTime keeps a job's attempts, and each one's steps, in order within a second.
func byTime(a, b event) int {
	return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.job.submit, b.job.submit), cmp.Compare(a.step, b.step))
}

// appendEvents adds a job's life so far.
func appendEvents(events []event, j *job, isOver bool) []event {
	if j.wasEligible() {
		events = append(events, event{min(j.eligible, cmp.Or(j.start, j.eligible)), becameEligible, j})
	}
	if j.start != 0 {
		events = append(events, event{j.start, started, j})
	}
	if isOver {
		events = append(events, event{max(j.start, j.end), ended, j})
	}
	return events
}

func newLedger(m *mirror) *ledger {
	return &ledger{mirror: m, first: true, tasks: map[string]*task{}, ended: map[string]attempt{}, shrunk: map[string][]*job{}}
}

// update plays what happened since the last poll at its own times, so that runs and resource-seconds do not depend
// on the polls, and then reports each live job as it stands.
func (l *ledger) update(s *survey) {
	l.survey, l.taken, l.causeByReason = s, map[string]bool{}, map[string]string{}
	live := make(map[string]*job, len(s.jobs))
	for _, j := range s.jobs {
		if !j.hasEnded() {
			live[j.id] = j
		}
	}
	over := l.freshEndings(live)
	for id, j := range live {
		// A job can be completing long after its end.
		if last, known := l.ended[id]; known && j.submit <= last.submit || j.end != 0 && j.end < s.horizon {
			delete(live, id)
		}
	}
	apart := map[string]int{}
	over = append(over, l.unlisted(live, over, apart)...)
	if !l.first {
		l.play(live, over)
	}
	l.advanceTo(s.now)
	l.reportLive(live, apart)

	for id, last := range l.ended {
		if last.end < s.horizon {
			delete(l.ended, id)
		}
	}
	maps.DeleteFunc(l.shrunk, func(_ string, rows []*job) bool { return rows[len(rows)-1].end < s.horizon })
	l.survey, l.first = nil, false
}

// freshEndings gives those that have not been counted, and remembers them.
func (l *ledger) freshEndings(live map[string]*job) (fresh []*job) {
	s := l.survey
	// squeue may have answered before an ending in the poll's own second, so that one waits for the next poll.
	all := slices.DeleteFunc(s.endings, func(j *job) bool { return j.end >= s.now })
	for _, j := range s.jobs {
		if j.hasEnded() {
			all = append(all, j)
		}
	}
	if !s.accountsForGPUs { // Of two rows for one attempt the first is taken, and only squeue's has them.
		slices.Reverse(all)
	}
	slices.SortStableFunc(all, func(a, b *job) int { return cmp.Or(cmp.Compare(a.end, b.end), cmp.Compare(a.submit, b.submit)) })
	for _, j := range all {
		keys, t := endingKeys(j), l.tasks[j.id]
		isKnown := func(key string) bool {
			// Accounting gives a job that was resized a later submit time than squeue does.
			last, known := l.ended[key]
			return known && (j.submit <= last.submit || j.start != 0 && j.start < last.end)
		}
		isEarlier := t != nil && t.submit > j.submit
		if slices.ContainsFunc(keys, isKnown) || j.end < s.horizon && (t == nil || isEarlier) {
			continue
		}
		for _, key := range keys {
			l.ended[key] = attempt{j.submit, j.end}
		}
		switch {
		case j.isArrayRow() && live[j.id] != nil: // A row that is still there just shrinks.
		case t == nil && l.wasTakenForCancelled(j):
		case isEarlier && j.start != 0: // The id is the next attempt's by now.
			earlier := *j
			earlier.id, earlier.index = stamped(j.id, j.submit), -1
			fresh = append(fresh, &earlier)
		default:
			fresh = append(fresh, j)
		}
	}
	return fresh
}

// endingKeys gives what an ending is remembered by. An array can be cancelled in parts, and squeue shows one whose
// last part was cancelled as a plain job.
func endingKeys(j *job) []string {
	switch {
	case j.isArrayRow():
		return []string{stamped(j.id, j.end)}
	case j.start == 0:
		return []string{j.id, stamped(j.id, j.end)}
	}
	return []string{j.id}
}

func stamped(id string, moment int64) string { return id + "@" + strconv.FormatInt(moment, 10) }

// wasTakenForCancelled says whether a task had left its array's row, and ended, before any command told of it.
func (l *ledger) wasTakenForCancelled(j *job) bool {
	return j.index >= 0 && slices.ContainsFunc(l.shrunk[j.app], func(row *job) bool {
		return j.end < row.end && row.waiting.contain(j.index)
	})
}

// unlisted settles the tasks that squeue no longer shows, and whose ending is not known. It gives the endings that
// must be assumed, and counts in apart those that squeue has folded back into their array's row.
func (l *ledger) unlisted(live map[string]*job, over []*job, apart map[string]int) (assumed []*job) {
	s := l.survey
	isOver := make(map[string]bool, len(over))
	for _, j := range over {
		isOver[j.id] = true
	}
	for id, t := range l.tasks {
		listed, row := live[id], live[t.app]
		isInRow := t.index >= 0 && row != nil && row.waiting.contain(t.index)
		switch {
		case isOver[id] || t.isArrayRow():
		case listed != nil && listed.submit == t.submit && (listed.start != 0 || t.start == 0):
			t.missingSince = 0
		case listed == nil && isInRow && t.start == 0:
			folded := *row
			folded.jobID, folded.submit = t.jobID, t.submit
			live[id], s.jobs = &folded, append(s.jobs, &folded)
			apart[t.app]++
		case s.blind[partAccounting] == "" && s.now < cmp.Or(t.missingSince, s.now)+patienceWithAccounting:
			t.missingSince = cmp.Or(t.missingSince, s.now)
			delete(live, id)
			l.reportCount(t.job, t.state, t.count)
		default:
			gone := *t.job
			gone.state, gone.end = "", s.now
			if listed != nil || isInRow {
				gone.state = "REQUEUED"
			}
			if listed != nil && listed.submit > t.submit {
				gone.end = min(s.now, listed.submit)
			} else {
				delete(live, id)
			}
			l.ended[id] = attempt{gone.submit, gone.end}
			assumed = append(assumed, &gone)
		}
	}
	return assumed
}

func (l *ledger) play(live map[string]*job, over []*job) {
	var events []event
	for _, j := range over {
		events = appendEvents(events, j, true)
	}
	for id, j := range live {
		t := l.tasks[id]
		isNew := t == nil || t.submit != j.submit
		if j.start != 0 && (isNew || t.start == 0) || l.stateOf(j) == pending && (isNew || t.state != pending) {
			events = appendEvents(events, j, false)
		}
	}
	slices.SortFunc(events, byTime)
	from, now := l.clock.Unix(), l.survey.now
	stride := 1 + max(now-from, 0)*int64(len(l.tasks)+len(l.survey.nodes))/clockBudget
	for _, e := range events {
		l.advanceTo(from + (min(e.at, now)-from)/stride*stride)
		t := l.tasks[e.job.id]
		switch {
		case e.step == becameEligible && (t == nil || t.start == 0 && t.state != pending):
			l.report(e.job, pending)
		case e.step == started && (t == nil || t.start == 0):
			l.report(e.job, running)
		case e.step == ended:
			l.end(e.job, e.job.count())
		}
	}
}

func (l *ledger) reportLive(live map[string]*job, apart map[string]int) {
	// Tasks leave their array's row before the row is counted. The list's order is that of the jobs in memory.
	for _, j := range l.survey.jobs {
		if !j.isArrayRow() && live[j.id] == j {
			l.report(j, l.stateOf(j))
		}
	}
	for id, t := range l.tasks {
		if !t.isArrayRow() {
			continue
		}
		left := 0
		if row := live[id]; row != nil {
			left = max(row.count()-apart[id], 0)
		}
		if t.count > left { // Accounting has no row for a task that is cancelled in the array.
			cancelled := *t.job
			cancelled.state, cancelled.end = "CANCELLED", l.survey.now
			recent := slices.DeleteFunc(l.shrunk[id], func(row *job) bool { return row.end < l.survey.horizon })
			l.shrunk[id] = append(recent, &cancelled)
			l.end(&cancelled, t.count-left)
		}
	}
	for id, j := range live {
		if j.isArrayRow() && j.count() > apart[id] {
			l.reportCount(j, l.stateOf(j), j.count()-apart[id])
		}
	}
}

func (l *ledger) stateOf(j *job) string {
	switch {
	case j.start == 0:
		return cmp.Or(j.pause(l.survey.listedBy), pending)
	case j.state == "SUSPENDED":
		return suspended
	}
	return running
}
