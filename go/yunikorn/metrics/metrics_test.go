package metrics

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"schedmetrics"
	"schedmetrics/internal/check"
	"schedmetrics/yunikorn/metrics/history"
)

func page(target string) string {
	var text strings.Builder
	check.OK(Registry().Render(&text, target))
	return text.String()
}

func queuesInUse() float64 {
	return check.Must(Registry().ReadSample("sched_library_used", schedmetrics.Labels{"limit": "queues"}))
}

func TestAnyStringIsAQueueOfItsOwn(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{}))
	long := strings.Repeat("x", 10_000)
	names := []string{"?", ".", "a..b", "?a%2E%2Eb", "root.", "\xff", "\xfe", long, long + "y", strings.Repeat("a.", 200) + "a"}
	for _, name := range names {
		GetQueueMetrics(name).DecQueueApplicationsNew()
		check.Equal(t, check.Must(GetQueueMetrics(name).GetQueueApplicationsNew()), -1)
	}
	check.Contains(t, page("/ws/v1/metrics"), `yunikorn_queue_app{queue="?a%2E%2Eb",state="new"} -1`)
	for _, name := range names {
		RemoveQueueMetrics(name)
	}
	check.Equal(t, queuesInUse(), 0)
}

func TestARejectedApplicationIsNoRefusalAndNoQueue(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{}))
	GetQueueMetrics("").DecQueueApplicationsNew()
	GetQueueMetrics("").IncQueueApplicationsRejected()
	GetQueueMetrics("").IncQueueApplicationsRejectedTotal()
	GetSchedulerMetrics().IncTotalApplicationsRejected()
	check.Equal(t, queuesInUse(), 0)
	check.Contains(t, page("/ws/v1/metrics"), `yunikorn_scheduler_application_submission_total{result="rejected"} 1`)

	GetQueueMetrics("root..typo").IncQueueApplicationsRejected()
	for line := range strings.Lines(page("/metrics")) {
		if strings.HasPrefix(line, "sched_refused_total") {
			check.Contains(t, line, "} 0\n")
		}
	}
}

func TestRootStandsForTheCluster(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{}))
	cluster := func(state string) float64 {
		return check.Must(Registry().ReadSample("sched_resource", schedmetrics.Labels{"state": state, "resource": "vcore"}))
	}
	GetQueueMetrics("root").UpdateQueueResourceMetrics(QueueMax, map[string]int64{"vcore": 32})
	GetQueueMetrics("root").SetQueueAllocatedResourceMetrics("vcore", 24)
	GetQueueMetrics("root").AddQueuePendingResourceMetrics("vcore", 14)
	GetQueueMetrics("root.a").SetQueueMaxResourceMetrics("vcore", 9)
	GetQueueMetrics("root.a").SetQueueAllocatedResourceMetrics("vcore", 8)
	check.Equal(t, []float64{cluster("total"), cluster("allocated"), cluster("pending")}, []float64{32, 24, 14})
	check.Contains(t, page("/metrics"), `sched_queue_dominant_share_ratio{queue="root.a"} 0.25`)

	root := GetQueueMetrics("root")
	RemoveQueueMetrics("root")
	root.SetQueueAllocatedResourceMetrics("vcore", 1)
	check.Equal(t, []float64{cluster("total"), cluster("allocated"), cluster("pending")}, []float64{0, 0, 0})
}

func TestQueuesPastTheLimitAreIgnoredUntilThereIsRoom(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{Limits: schedmetrics.Limits{Queues: 1}}))
	GetQueueMetrics("first")
	GetQueueMetrics("second").IncQueueApplicationsNew()
	count, err := GetQueueMetrics("second").GetQueueApplicationsNew()
	check.Equal(t, count == -1 && err != nil, true)
	RemoveQueueMetrics("first")
	check.Equal(t, check.Must(GetQueueMetrics("second").GetQueueApplicationsNew()), 0)
}

func TestRemovalSparesChildrenAndSuccessors(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{}))
	parent := GetQueueMetrics("root.a")
	parent.IncAllocatedContainer()
	GetQueueMetrics("root.a.x").IncQueueApplicationsRunning()
	RemoveQueueMetrics("root.a")
	successor := GetQueueMetrics("root.a")
	parent.IncAllocatedContainer()
	parent.UnregisterMetrics()
	check.Equal(t, GetQueueMetrics("root.a") == successor, true)
	check.Equal(t, strings.Contains(page("/ws/v1/metrics"), "queue_container"), false)
	check.Contains(t, page("/ws/v1/metrics"), `yunikorn_root_a_x_queue_app{state="running"} 1`)
	successor.UnregisterMetrics()
	RemoveQueueMetrics("root.a.x")
	check.Equal(t, queuesInUse(), 0)
}

func TestTheOldSettersWithoutTheOldNames(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{NoLegacyNames: true}))
	queue := GetQueueMetrics("q")
	queue.SetQueueGuaranteedResourceMetrics("vcore", 2)
	queue.SetQueueMaxResourceMetrics("vcore", 3)
	queue.UpdateQueueResourceMetrics(QueueMax, "no map")
	queue.IncReleasedContainer()
	GetSchedulerMetrics().SetNodeResourceUsage("vcore", 10, 1)
	shown := page("/ws/v1/metrics")
	check.Contains(t, shown, `"vcore",state="guaranteed"} 2`, `"vcore",state="max"} 3`, `yunikorn_q_queue_container{state="released"} 1`)
	check.Equal(t, strings.Contains(shown, "q_queue_resource") || strings.Contains(shown, "node_usage"), false)
	queue.UpdateQueueResourceMetrics(QueueMax, nil)
	check.Contains(t, page("/ws/v1/metrics"), `"vcore",state="max"} 0`)
}

func TestAFamilyOfTheHostsShowsUnderItsViewName(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{ConstantLabels: schedmetrics.Labels{"zone": "z"}}))
	for name, pattern := range map[string]string{"tries": "my {queue} tries", "plain": "plain", "thief": "yunikorn_scheduler_node", "hidden": ""} {
		family := check.Must(Registry().DeclareFamily(schedmetrics.FamilyOptions{
			Kind: schedmetrics.KindCounter, Name: name, LabelNames: []string{"why"}, PerQueue: true, YuniKornName: pattern}))
		for count, path := range []string{"r.b", "r-b"} {
			check.Must(family.In(check.Must(Registry().RegisterQueue(path))).OpenCounter(name)).Add(uint64(count + 1))
		}
	}
	shown := page("/ws/v1/metrics")
	check.Contains(t, shown, `my_r_b_tries{why="tries",zone="z"} 1`, `plain{queue="r-b",why="plain",zone="z"} 2`)
	for word, want := range map[string]int{`why="tries"`: 1, "thief": 0, "hidden": 0} {
		check.Equal(t, strings.Count(shown, word), want)
	}
}

func TestTheHistoryIsFullLengthAndOldestFirst(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{}))
	history.NewInternalMetricsHistory(5).Store(9, 9)
	ring := history.NewInternalMetricsHistory(2)
	check.Equal(t, ring.GetRecords(), []*history.MetricsRecord{nil, nil})
	ring.Store(1, 2)
	check.Equal(t, ring.GetRecords()[0], nil)
	ring.Store(3, 4)
	ring.Store(-1, 6)
	records := ring.GetRecords()
	check.Equal(t, []int{records[0].TotalApplications, records[1].TotalApplications, records[1].TotalContainers}, []int{3, -1, 6})
	check.Equal(t, len(history.NewInternalMetricsHistory(0).GetRecords()), 0)
}

func TestTheCollectorSamplesTheSchedulerUntilItStops(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{ManualClock: true}))
	GetSchedulerMetrics().IncTotalApplicationsRunning()
	GetSchedulerMetrics().AddAllocatedContainers(7)
	GetSchedulerMetrics().AddReleasedContainers(2)
	GetQueueMetrics("root").IncQueueApplicationsRunning()
	collector := NewInternalMetricsCollector(history.NewInternalMetricsHistory(10))
	collector.StartService()
	check.OK(Registry().SetTime(time.Unix(60, 0)))
	collector.SetPeriod(time.Second)
	check.OK(Registry().SetTime(time.Unix(61, 0)))
	collector.Stop()
	collector.Stop()
	check.OK(Registry().SetTime(time.Unix(600, 0)))
	check.Equal(t, page("/ws/v1/history/apps"),
		`[{"timestamp":60000000000,"totalApplications":"1"},{"timestamp":61000000000,"totalApplications":"1"}]`+"\n")
	check.Contains(t, page("/ws/v1/history/containers"), `"totalContainers":"5"`)
}

func TestHistoryThatIsOffIsAnErrorInYuniKornsForm(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{}))
	reply := httptest.NewRecorder()
	Registry().ServeHTTP(reply, httptest.NewRequest("GET", "/ws/v1/history/apps", nil))
	check.Equal(t, reply.Code, 500)
	check.Contains(t, reply.Body.String(), `"status_code":500`, `"message":"history is off`, `"description":`)
}

func TestWritersRaceWithRemoval(t *testing.T) {
	check.OK(Configure(schedmetrics.Options{}))
	var writers sync.WaitGroup
	writers.Add(4)
	for writer := range 4 {
		go func() {
			defer writers.Done()
			for step := range 500 {
				name := fmt.Sprint("root.churn.", (writer+step)%3)
				GetQueueMetrics(name).SetQueuePendingResourceMetrics("vcore", 1)
				GetQueueMetrics("root").IncQueueApplicationsRunning()
				RemoveQueueMetrics(name)
			}
		}()
	}
	writers.Wait()
	check.Equal(t, check.Must(GetQueueMetrics("root").GetQueueApplicationsRunning()), 2000)
	check.Equal(t, queuesInUse(), 1)
}
