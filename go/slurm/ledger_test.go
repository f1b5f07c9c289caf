package main

import (
	"cmp"
	"log/slog"
	"strconv"
	"strings"
	"testing"
	"time"

	"schedmetrics"
	"schedmetrics/companion"
)

// A scene plays polls that a real cluster gives too seldom, or too slowly, for the tests in tests/slurm.
type scene struct {
	*testing.T
	*ledger
	blind blindSpots
}

// newScene has had a first poll, at second 1000.
func newScene(t *testing.T, jobs ...*job) scene {
	start := time.Unix(1000, 0)
	registry := must(schedmetrics.NewRegistry(schedmetrics.Options{ManualClock: true, StartTime: start}))
	t.Cleanup(func() { registry.Close() })
	s := scene{t, newLedger(must(newMirror(companion.Session{Registry: registry, Log: slog.Default(), Started: start}))), blindSpots{}}
	s.poll(1000, jobs)
	return s
}

func (s scene) poll(now int64, jobs []*job, endings ...*job) {
	read := &survey{
		settings: &settings{accountsForGPUs: true}, diagnostics: diagnostics{now: now}, listedBy: now,
		horizon: max(1000, now-accountingLag), jobs: jobs, endings: endings, blind: s.blind,
	}
	s.begin(read)
	s.update(read)
	s.finish(read)
}

// has takes lines of the page, without the namespace.
func (s scene) has(samples ...string) {
	s.Helper()
	var text strings.Builder
	s.note(s.registry.Render(&text, "/metrics"))
	page := text.String()
	for _, sample := range samples {
		if !strings.Contains(page, "\nsched_"+sample+"\n") {
			name, _, _ := strings.Cut(sample, " ")
			_, rest, _ := strings.Cut(page, "\nsched_"+name)
			s.Errorf("want %s, but it is%s", sample, strings.SplitN(rest, "\n", 2)[0])
		}
	}
	if !s.warned.IsZero() {
		s.Error("a report was refused")
	}
}

// row takes the times of its submission, start and end. It was eligible at once.
func row(id, state string, times ...int64) *job {
	times = append(times, 0, 0)
	state, reason, _ := strings.Cut(state, " ")
	return &job{
		jobID: must(parseJobID(id)), state: state, reason: cmp.Or(reason, "None"), partition: "p", resources: tres{{"cpu", 2}},
		submit: times[0], eligible: times[0], start: times[1], end: times[2],
	}
}

func rowsOf(jobs ...*job) []*job { return jobs }

func TestAShortJobCountsOnceAndAtItsOwnTimes(t *testing.T) {
	s := newScene(t)
	short := row("1", "COMPLETED", 1002, 1005, 1009)
	s.poll(1030, nil, short)
	s.poll(1060, rowsOf(short), short)
	s.poll(2000, rowsOf(short))
	s.has(`tasks_entered_total{state="finished"} 1`, "wait_seconds_sum 3", "run_seconds_sum 4", `resource_seconds_total{resource="cpu"} 8`)
}

func TestALargeClusterHasExactWaitsAndRunsOnACoarseClock(t *testing.T) {
	var waiting []*job
	for id := range 100 {
		waiting = append(waiting, row(strconv.Itoa(100+id), "PENDING", 900))
	}
	s := newScene(t, waiting...)
	s.poll(21_000, waiting, row("1", "PREEMPTED", 20_902, 20_905, 20_909))
	s.has("wait_seconds_sum 3", "run_seconds_sum 4", `lost_resource_seconds_total{resource="cpu"} 8`)
}

func TestARequeuedJobWaitsForAccounting(t *testing.T) {
	s := newScene(t, row("1", "RUNNING", 800, 900))
	again := row("1", "PENDING", 1011)
	s.poll(1030, rowsOf(again))
	s.has(`tasks{state="running"} 1`)
	s.poll(1060, rowsOf(again), row("1", "PREEMPTED", 800, 900, 1010))
	s.has(`tasks{state="pending"} 1`, "preempted_total 1", `lost_resource_seconds_total{resource="cpu"} 220`, "oldest_wait_seconds 49")
}

func TestWithoutAccountingAnEndingIsAssumedOnce(t *testing.T) {
	s := newScene(t, row("1", "RUNNING", 800, 900), row("2", "RUNNING", 800, 900))
	s.blind[partAccounting] = "away"
	again := row("1", "RUNNING", 1011, 1020)
	s.poll(1030, rowsOf(again))
	clear(s.blind)
	s.poll(1060, rowsOf(again), row("1", "PREEMPTED", 800, 900, 1010), row("2", "FAILED", 800, 900, 1010))
	s.has(`tasks_entered_total{state="requeued"} 1`, `tasks_entered_total{state="vanished"} 1`, `tasks{state="running"} 1`,
		"releases_total 2", "allocations_total 1", "wait_seconds_sum 9")
}

func TestTasksLeaveARowThatWasPaused(t *testing.T) {
	s := newScene(t, row("7_[1-9]", "PENDING Dependency", 900))
	s.poll(1030, rowsOf(row("7_[3-6]", "PENDING Resources", 900), row("7_2", "RUNNING", 900, 1010)), row("7_1", "COMPLETED", 900, 1010, 1020))
	s.has(`tasks{state="pending"} 4`, `tasks_entered_total{state="pending"} 9`, `tasks_entered_total{state="killed"} 3`, "allocations_total 2")
	cancelled := row("7_[3-6]", "CANCELLED", 900, 0, 1040)
	s.poll(1060, rowsOf(cancelled, row("7_2", "RUNNING", 900, 1010)), cancelled)
	s.has(`tasks{state="pending"} 0`, `tasks_entered_total{state="killed"} 7`)
}

func TestATaskThatSqueueFoldsIntoItsRowStaysOne(t *testing.T) {
	s := newScene(t, row("7_[1-3]", "PENDING", 900), row("7_4", "PENDING", 900))
	s.poll(1030, rowsOf(row("7_[1-4]", "PENDING", 900)))
	s.poll(1200, rowsOf(row("7_[1-3]", "PENDING", 900), row("7_4", "RUNNING", 900, 1100)))
	s.has(`tasks{state="pending"} 3`, `tasks_entered_total{state="pending"} 0`, "abandoned_total 0", "allocations_total 1")
}

func TestAnArrayThatIsCancelledByItsIndicesEndsOnce(t *testing.T) {
	// squeue then shows it without them, and sacct with them.
	listed, accounted := row("7", "CANCELLED", 900, 0, 1010), row("7_[3-6]", "CANCELLED", 900, 0, 1010)
	for _, atOnce := range [][]*job{nil, {accounted}} {
		s := newScene(t, row("7_[3-6]", "PENDING", 900))
		s.poll(1030, rowsOf(listed), atOnce...)
		s.poll(1060, rowsOf(listed), accounted)
		s.has(`tasks{state="pending"} 0`, `tasks_entered_total{state="killed"} 4`, `tasks_entered_total{state="pending"} 0`)
	}
}

func TestATaskThatLeftItsRowUnseenIsNotCountedAgainByAccounting(t *testing.T) {
	s := newScene(t, row("7_[1-9]", "PENDING", 900))
	rest := rowsOf(row("7_[2-9]", "PENDING", 900))
	s.blind[partAccounting] = "away"
	s.poll(1200, rest)
	clear(s.blind)
	s.poll(1230, rest, row("7_1", "COMPLETED", 900, 1010, 1020))
	s.poll(1260, rowsOf(row("7_[3-9]", "PENDING", 900)), row("7_2", "COMPLETED", 900, 1240, 1250))
	s.has(`tasks{state="pending"} 7`, `tasks_entered_total{state="killed"} 1`, `tasks_entered_total{state="finished"} 1`,
		`tasks_entered_total{state="pending"} 0`)
}

func TestALateEndingOfAnEarlierAttemptLeavesTheCurrentOne(t *testing.T) {
	s := newScene(t)
	again := rowsOf(row("1", "RUNNING", 1011, 1020))
	s.poll(1030, again)
	s.poll(1060, again, row("1", "PREEMPTED", 1002, 1005, 1010))
	s.has(`tasks{state="running"} 1`, "allocations_total 2", "wait_seconds_sum 12", `lost_resource_seconds_total{resource="cpu"} 10`)
}

func TestAResizedJobEndsOnce(t *testing.T) {
	s := newScene(t, row("1", "RUNNING", 800, 900))
	done := row("1", "COMPLETED", 800, 900, 1020)
	s.poll(1030, rowsOf(done))
	s.poll(1060, rowsOf(done), row("1", "COMPLETED", 950, 950, 1020))
	s.has(`tasks_entered_total{state="finished"} 1`, "run_seconds_sum 120")
}

func TestASuspendedJobHoldsNothingAndLosesNothing(t *testing.T) {
	s := newScene(t, row("1", "RUNNING", 800, 900))
	s.poll(1030, rowsOf(row("1", "SUSPENDED", 800, 900)))
	s.has(`tasks{state="suspended"} 1`, `resource{state="allocated",resource="cpu"} 0`)
	s.poll(1060, rowsOf(row("1", "RUNNING", 800, 900)))
	s.has(`tasks{state="running"} 1`, "wait_seconds_count 0", "preempted_total 0")
}

func TestThePulseGoesOnOverAReset(t *testing.T) {
	s := newScene(t)
	p := pulse{operation: "scheduling_cycle"}
	s.note(p.record(s.registry, 1, cycles{500, 10}))
	s.note(p.record(s.registry, 1, cycles{503, 10}))
	s.note(p.record(s.registry, 2, cycles{600, 10}))
	s.has(`latency_seconds_count{operation="scheduling_cycle"} 603`)
}
