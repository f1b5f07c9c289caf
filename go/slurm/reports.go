package main

import (
	"cmp"
	"time"

	"schedmetrics"
)

// report leaves an array's row the tasks that it had, since some of them may be yet to leave it in this poll.
func (l *ledger) report(j *job, state string) {
	if t := l.tasks[j.id]; t != nil && t.isArrayRow() {
		row := *j
		row.jobID = t.jobID
		l.reportCount(&row, state, t.count)
	} else {
		l.reportCount(j, state, j.count())
	}
}

func (l *ledger) reportCount(j *job, state string, count int) {
	report := schedmetrics.Task{
		ID: j.id, App: j.app, Name: j.name, State: l.states[state], Count: count,
		Resources: l.amounts(j.resources), Spread: j.spread, Kept: state == suspended,
	}
	report.Dimensions[l.user], report.Dimensions[l.qos] = j.user, j.qos
	t := l.tasks[j.id]
	if t == nil {
		t = &task{job: &job{}}
		l.tasks[j.id], report.From = t, l.takeFromRow(j)
	}
	var age time.Duration
	switch {
	case state == pending:
		age = l.since(j.eligible)
		report.Waited = &age
		l.explain(j, &report)
	case state == running && t.start == 0:
		wait := time.Duration(j.wait()) * time.Second
		report.Waited, age = &wait, l.since(j.start)
	case state == suspended:
		t.wasSuspended = true
	case j.start == 0:
		report.Note = j.reason
	}
	if l.first {
		l.note(l.queueOf(j).RestoreTask(report, age))
	} else {
		l.note(l.queueOf(j).ReportTask(report))
	}
	t.job, t.state, t.count = j, state, count
	if state == pending && j.start != 0 { // Its start is yet to be played.
		waiting := *j
		waiting.start = 0
		t.job = &waiting
	}
}

// explain says nothing for a job that has since started or ended, whose reason is no longer that of its wait.
func (l *ledger) explain(j *job, report *schedmetrics.Task) {
	if j.state != "PENDING" {
		return
	}
	cause, known := l.causeByReason[j.reason]
	if !known {
		cause = causeOf(j.reason)
		l.causeByReason[j.reason] = cause
	}
	cause, report.Note = l.survey.tree.explain(j, cause)
	report.Cause = l.cause(cause)
}

// takeFromRow gives the id of the row in which a task has waited so far, if it has.
func (l *ledger) takeFromRow(j *job) string {
	row := l.tasks[j.app]
	if l.first || j.index < 0 || row == nil || !row.waiting.contain(j.index) || l.taken[j.id] {
		return ""
	}
	l.taken[j.id] = true
	if row.count--; row.count == 0 {
		delete(l.tasks, j.app)
	}
	return j.app
}

// end ends at most so many of a job's tasks.
func (l *ledger) end(j *job, count int) {
	if l.tasks[j.id] == nil { // It was never eligible.
		l.report(j, held)
	}
	t, queue := l.tasks[j.id], l.queueOf(j)
	if t.state == running && !t.wasSuspended {
		// The clock may have missed the start or the end, but the run's length, and the work lost, can be put right.
		run := time.Duration(j.end-t.start) * time.Second
		l.note(queue.RestoreTask(schedmetrics.Task{ID: j.id, State: l.states[running]}, run))
	}
	count = min(count, t.count)
	l.note(queue.ReportTask(schedmetrics.Task{
		ID: j.id, State: l.states[cmp.Or(endings[j.state], vanished)], Count: count, Source: "slurm", Reason: j.state,
	}))
	if t.count -= count; t.count == 0 {
		delete(l.tasks, j.id)
	}
}
