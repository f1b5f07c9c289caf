package main

import "strings"

// A job is one row of squeue or sacct. That is one attempt, since a requeue gives a job a new submit time and a new
// row, or all the waiting tasks of an array.
type job struct {
	jobID
	state, reason                 string
	partition, account, user, qos string
	name                          string
	// In seconds since 1970, or 0. A job that never got its nodes has no start.
	submit, eligible, start, end int64
	resources                    tres
	spread                       bool
}

// The states of a task. All but the first two are added to the library's.
const (
	pending   = "pending"
	running   = "running"
	held      = "held"
	dependent = "dependent"
	deferred  = "deferred"
	throttled = "throttled"
	suspended = "suspended"
	requeued  = "requeued"
	vanished  = "vanished"
)

// endings gives the library's state for each of Slurm's. Only a node's failure is `lost`, which alerts blame on the
// cluster.
var endings = map[string]string{
	"COMPLETED": "finished",
	"FAILED":    "failed", "TIMEOUT": "failed", "OUT_OF_MEMORY": "failed", "DEADLINE": "failed",
	"CANCELLED": "killed", "REVOKED": "killed",
	"NODE_FAIL": "lost", "BOOT_FAIL": "lost",
	"PREEMPTED": "evicted",
	"REQUEUED":  requeued,
}

// stateName drops the end of "CANCELLED by 0".
func stateName(text string) string {
	name, _, _ := strings.Cut(text, " ")
	return name
}

// wasEligible tells whether a job that has started or ended had a wait.
func (j *job) wasEligible() bool {
	return j.eligible != 0 && (j.start != 0 || j.end == 0 || j.eligible <= j.end)
}

// wait is that of a job that has started, in seconds.
func (j *job) wait() int64 {
	if j.eligible == 0 {
		return 0
	}
	return max(j.start-j.eligible, 0)
}

// setRun takes a row of sacct, which gives a start even to some jobs that were never allocated anything.
func (j *job) setRun(start int64, asked, allocated tres) {
	j.resources = asked
	if start != 0 && allocated != nil {
		j.start, j.resources = start, allocated
	}
	j.spread = max(asked.of(nodeCount), allocated.of(nodeCount)) > 1
}
