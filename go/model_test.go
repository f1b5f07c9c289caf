package schedmetrics

import (
	"bytes"
	"errors"
	"log/slog"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

func TestOptionsReachTheLibrary(t *testing.T) {
	r := open(t, Options{
		Namespace: strings.Clone("own"), Separator: "/", ConstantLabels: Labels{"zone": strings.Repeat("z", 2)},
		NoRollUp: true, ManualClock: true, StartTime: time.Unix(1700000001, 0),
		Limits: Limits{Queues: 2, Depth: 3, PathBytes: 40, ResourceTypes: 5, Tasks: 6, Apps: 7, Statuses: 8,
			Series: 9, SeriesBytes: 10, PullGauges: 11, Families: 12, TextBytes: 17},
	})
	check.OK(check.Must(r.RegisterQueue("a/b")).CountAllocations(1))
	check.Contains(t, page(r, "/metrics"), `own_start_time_seconds{zone="zz"} 1700000001`,
		`own_queue_allocations_total{queue="a",zone="zz"} 0`, `own_queue_allocations_total{queue="a/b",zone="zz"} 1`)
	for limit, want := range map[string]float64{"queues": 2, "depth": 3, "path_bytes": 40, "resource_types": 5, "tasks": 6,
		"apps": 7, "statuses": 8, "series": 9, "series_bytes": 10, "pull_gauges": 11, "families": 12} {
		check.Equal(t, sample(r, "own_library_limit", Labels{"limit": limit}), want)
	}
	check.Fails(t, r.CountMessage("longer than seventeen"), ErrLimit, "17")
	check.Contains(t, Version(), "1.")
}

func TestErrorsWrapAStatusAndNameTheirCause(t *testing.T) {
	r := open(t, Options{})
	q := r.Cluster()
	check.Fails(t, errorOf(r.RegisterQueue("a..b")), ErrInvalidArgument, "empty segment")
	check.Fails(t, errorOf(r.RegisterQueue("\xff")), ErrInvalidArgument, "UTF-8")
	check.Fails(t, q.SetResourcesByName(Max, map[string]float64{"cpu": math.NaN()}), ErrInvalidArgument, "NaN")
	check.Fails(t, q.SetResource(Max, 99, 1), ErrNotFound, "99")
	check.Fails(t, q.CountReleases(-1), ErrInvalidArgument, "negative")
	check.Fails(t, r.RecordLatency("x", -time.Second), ErrInvalidArgument, "")
	check.Fails(t, errorOf(r.DeclareState(StateOfTask, "running", PhasePaused)), ErrConflict, "running")
	check.Fails(t, errorOf(NewRegistry(Options{View: 9, Logger: slog.Default()})), ErrInvalidArgument, "view 9")
	check.Fails(t, errorOf(NewRegistry(Options{StartTime: time.Unix(1<<40, 0)})), ErrInvalidArgument, "2262")
	check.Fails(t, errorOf(r.DeclareFamily(FamilyOptions{Kind: KindTimer, Name: "x", LabelNames: []string{"le"}})), ErrInvalidArgument, "le")
	var status Status
	check.Equal(t, errors.As(q.ReportApp("unseen", AppKilled), &status), true)
	check.Equal(t, status, ErrUnknownID)
}

func TestTheLedgerAndItsReadings(t *testing.T) {
	r := open(t, Options{ManualClock: true})
	q, root := check.Must(r.RegisterQueue("root.a")), check.Must(r.RegisterQueue("root"))
	cpu := check.Must(r.RegisterResource("cpu"))
	check.OK(q.SetResource(Guaranteed, cpu, 8))
	check.OK(q.RestoreTask(Task{ID: "old", State: TaskPending}, time.Minute))
	check.OK(q.ReportTask(Task{ID: "\xff\x00", State: TaskPending, Resources: []Amount{{cpu, 2}}}))
	check.OK(r.SetTime(time.Unix(3, 0)))
	check.OK(q.ReportTask(Task{ID: "\xff\x00", State: TaskRunning, Source: "agent", Reason: "started"}))
	check.OK(q.ReportTask(Task{ID: "spare", State: TaskRunning, HeldAs: Reserved, Resources: []Amount{{cpu, 5}}}))
	check.OK(r.SetTime(time.Unix(10, 0)))
	check.Equal(t, check.Must(root.ReadResource(Subtree, Reserved, cpu)), 5)
	check.Equal(t, check.Must(root.ReadResource(Own, Reserved, cpu)), 0)
	check.Equal(t, check.Must(root.ReadResourceSeconds(Subtree, cpu)), (2+5)*7)
	check.Equal(t, check.Must(q.ReadCount(Own, TaskPending)), StateCount{Current: 1, Entered: 1})
	check.Equal(t, sample(r, "sched_task_statuses_total", Labels{"source": "agent", "reason": "started"}), 1)

	check.OK(q.ReportTask(Task{ID: "spare", State: TaskKilled}))
	check.Fails(t, q.ReportTask(Task{ID: "spare", State: TaskFinished}), ErrUnknownID, "spare")
	check.Equal(t, check.Must(q.ReadTotals(Own)), QueueTotals{
		Allocations: 2, Releases: 1, Containers: 1, Waits: 1, WaitSeconds: 3, OldestWaitSeconds: 70, StarvedSeconds: 3})

	check.OK(q.ReportApp("job", AppRunning))
	check.OK(r.Reset())
	check.OK(q.RestoreApp("job", AppRunning))
	check.Equal(t, check.Must(q.ReadCount(Own, AppRunning)), StateCount{Current: 1, Entered: 1})
	check.OK(r.ResetWith(ResetOptions{Counters: true}))
	check.Equal(t, check.Must(q.ReadTotals(Own)), QueueTotals{})
}

func TestDirectReports(t *testing.T) {
	r := open(t, Options{})
	q := check.Must(r.RegisterQueue("q"))
	staging := check.Must(r.DeclareState(StateOfTask, "staging", PhaseWaiting))
	check.OK(errors.Join(
		q.SetResourcesByName(Pending, map[string]float64{"memory": 8, "gpu": 1}),
		q.SetResourcesByName(Pending, map[string]float64{"memory": 4}),
		q.AddResourcesByName(Pending, map[string]float64{"memory": 0.5}),
		q.MoveCount(NoState, staging, 5), q.MoveUncounted(staging, TaskRunning, 2), q.SetCount(AppPending, -3),
		r.CountTaskStatus(TaskLost, "master", "gone"), r.SetNodes("up", 7), r.SetFrameworks("on", 2), r.SetLeader(true),
	))
	check.Contains(t, page(r, "/metrics"), `"memory"} 4.5`, `"gpu"} 0`, `sched_tasks{state="staging"} 3`,
		`sched_tasks{state="running"} 2`, `sched_tasks_entered_total{state="running"} 0`, `sched_apps{state="pending"} -3`,
		`source="master",reason="gone"} 1`, `sched_nodes{state="up"} 7`, `sched_frameworks{state="on"} 2`, "\nsched_leader 1")
	check.OK(q.SetResources(Pending))
	check.Equal(t, sample(r, "sched_resource", nil), 0)
}

func TestHistoryAndItsLog(t *testing.T) {
	var log bytes.Buffer
	r := open(t, Options{ManualClock: true, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	check.Fails(t, errorOf(r.ReadHistory()), ErrNotFound, "off")
	check.OK(errors.Join(r.StartHistory(time.Second, 2), r.Cluster().CountReleases(4), r.SetTime(time.Unix(5, 0)),
		r.StopHistory(), r.SetTime(time.Unix(9, 0)), r.AddHistory(-1, 3)))
	check.Equal(t, check.Must(r.ReadHistory()), []HistoryRecord{{time.Unix(5, 0), 0, -4}, {time.Unix(9, 0), -1, 3}})
	check.Contains(t, log.String(), "level=WARN", "-4 running containers")
}

func TestOrphansTakeWritesAndLeaveTheirSuccessorsAlone(t *testing.T) {
	r := open(t, Options{})
	family := check.Must(r.DeclareFamily(FamilyOptions{Kind: KindCounter, Name: "tries", Summed: true}))
	old := check.Must(r.RegisterQueue("gone"))
	counter := check.Must(family.In(old).OpenCounter())
	check.OK(r.RemoveQueue("gone"))
	check.Equal(t, strings.Contains(page(r, "/metrics"), `"gone"`), false)
	successor := check.Must(r.RegisterQueue("gone"))
	counter.Inc()
	check.OK(old.CountAllocations(1))
	check.Fails(t, errorOf(old.ReadTotals(Own)), ErrGone, "removed")
	check.Equal(t, check.Must(successor.ReadTotals(Own)), QueueTotals{})
	check.Equal(t, check.Must(check.Must(family.In(successor).OpenCounter()).Read(Own)), 0)

	check.OK(errors.Join(r.Close(), r.Close(), successor.SetResourcesByName(Max, map[string]float64{"new": 1})))
	check.Fails(t, errorOf(r.RegisterQueue("x")), ErrGone, "closed")
}

func TestNoMethodPanicsOnANilOrZeroHandle(t *testing.T) {
	for _, zero := range []any{&Registry{}, &Queue{}, &Family{}, &Counter{}, &Gauge{}, &Histogram{}, &Timer{}, &PullGauge{}, &Exporter{}, &Batch{}} {
		for _, receiver := range []reflect.Value{reflect.ValueOf(zero), reflect.Zero(reflect.TypeOf(zero))} {
			for i := range receiver.NumMethod() {
				method, name := receiver.Method(i), receiver.Type().Method(i).Name
				if name == "ServeHTTP" {
					continue
				}
				var arguments []reflect.Value
				for j := range method.Type().NumIn() {
					arguments = append(arguments, reflect.Zero(method.Type().In(j)))
				}
				call := method.Call
				if method.Type().IsVariadic() {
					call = method.CallSlice
				}
				for _, result := range call(arguments) {
					if result.Type() == reflect.TypeFor[error]() && name != "Close" && name != "Amounts" {
						err, _ := result.Interface().(error)
						check.Fails(t, err, ErrNullArgument, "")
					}
				}
			}
		}
	}
}
