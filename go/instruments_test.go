package schedmetrics

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

// The library's own recording is the reference for the one that is written in Go.
func TestCellsGiveWhatCallsGive(t *testing.T) {
	record := func(direct, striped bool) (string, Summary) {
		r := open(t, Options{ManualClock: true})
		family := func(kind Kind, name string, buckets ...uint64) *Family {
			return check.Must(r.DeclareFamily(FamilyOptions{Kind: kind, Name: name, Striped: striped, Buckets: buckets}))
		}
		counter, gauge := check.Must(family(KindCounter, "c").OpenCounter()), check.Must(family(KindGauge, "g").OpenGauge())
		histogram := check.Must(family(KindHistogram, "h", 0, 7, 1000, 1001, 1002).OpenHistogram())
		timer := check.Must(family(KindTimer, "t").OpenTimer())
		if !direct {
			// Without cells, as in a zero instrument, each write is a call.
			counter.cells, gauge.bits, histogram.cells, timer.cells = cells{}, nil, cells{}, cells{}
		}
		random := rand.New(rand.NewPCG(1, 2))
		for i := range uint64(20_000) {
			if i == 10_000 {
				// As when several writers have been seen.
				counter.cells.common, histogram.cells.common, timer.cells.common = nil, nil, nil
			}
			counter.Inc()
			value := random.Uint64() >> random.IntN(64)
			histogram.Record(value)
			histogram.Record(i % 1100)
			timer.Record(time.Duration(value))
			counter.Add(value >> 20)
			gauge.Add(random.NormFloat64())
		}
		histogram.Record(1 << 63)
		counter.Add(math.MaxUint64)
		gauge.Set(math.NaN())
		gauge.Add(math.Inf(1))
		quantiles := make([]float64, 2000)
		for i := range quantiles {
			quantiles[i] = float64(i) / 1999
		}
		return page(r, "/metrics"), check.Must(histogram.Read(Own, quantiles...))
	}
	for _, striped := range []bool{false, true} {
		directPage, directSummary := record(true, striped)
		calledPage, calledSummary := record(false, striped)
		check.Equal(t, directPage, calledPage)
		check.Equal(t, directSummary, calledSummary)
		check.Equal(t, directSummary.Sum > 1<<66, true)
	}
}

func TestBadValuesAreCountedAndChangeNothing(t *testing.T) {
	r := open(t, Options{})
	gauge, timer := check.Must(declare(r, KindGauge, "g").OpenGauge()), check.Must(r.OpenLatencyTimer("t"))
	gauge.Set(math.MaxFloat64)
	gauge.Add(math.MaxFloat64)
	gauge.Set(math.Inf(-1))
	timer.Record(-1)
	timer.Record(math.MinInt64)
	check.Equal(t, check.Must(gauge.Read(Own)), math.MaxFloat64)
	check.Equal(t, check.Must(timer.Read(Own)).Count, 0)
	check.Equal(t, sample(r, "sched_refused_total", nil), 4)
}

func TestHotPathsAllocateNothing(t *testing.T) {
	r := open(t, Options{})
	q, cpu := check.Must(r.RegisterQueue("q")), check.Must(r.RegisterResource("cpu"))
	counter, timer := check.Must(r.OpenMessageCounter("m")), check.Must(r.OpenLatencyTimer("t"))
	gauge := check.Must(declare(r, KindGauge, "g").OpenGauge())
	calls := runtime.NumCgoCall()
	check.Equal(t, testing.AllocsPerRun(10_000, func() {
		counter.Inc()
		gauge.Set(1)
		gauge.Add(1)
		timer.RecordSince(time.Now())
	}), 0)
	// The few that remain free the handles of other tests.
	check.Equal(t, runtime.NumCgoCall()-calls < 1000, true)
	check.Equal(t, testing.AllocsPerRun(1000, func() {
		check.OK(q.SetResources(Max, Amount{cpu, 1}))
		check.OK(q.AddResourcesByName(Pending, map[string]float64{"cpu": 1}))
		check.OK(q.ReportTask(Task{ID: "t", State: TaskRunning, Resources: []Amount{{cpu, 1}}}))
		check.OK(q.MoveCount(NoState, AppRunning, 1))
		check.OK(r.CountMessage("m"))
		counter.AddFloat(0.5)
		check.Must(q.ReadCount(Own, AppRunning))
	}), 0)
}

func TestFamiliesWindowsAndQuantiles(t *testing.T) {
	r := open(t, Options{ManualClock: true, Windows: true, Window: time.Second})
	family := check.Must(r.DeclareFamily(FamilyOptions{Kind: KindTimer, Name: "bind", Help: "Binding.",
		LabelNames: []string{"node"}, TimerBuckets: []time.Duration{time.Second}, PerQueue: true}))
	q := check.Must(r.RegisterQueue("q"))
	timer := check.Must(family.In(q).OpenTimer("n1"))
	timer.Record(10 * time.Microsecond)
	for range 49 {
		timer.Record(5 * time.Second)
	}
	check.OK(r.SetTime(time.Unix(1, 0)))
	check.Equal(t, check.Must(timer.Read(OpenWindow)).Count, 0)
	for _, found := range check.Must(timer.Read(LastWindow, 0.5, 0.99)).Quantiles {
		check.Equal(t, math.Abs(found/5e9-1) <= 0.011, true)
	}
	check.Contains(t, page(r, "/metrics"), "bind_seconds Binding.", `sched_queue_bind_seconds_bucket{queue="q",node="n1",le="1"} 1`)
	check.Fails(t, family.In(nil).RemoveSeries(nil), ErrNullArgument, "")
	check.OK(check.Must(r.FindFamily("bind_seconds")).RemoveSeries(Labels{"node": "n1"}))
	check.Fails(t, errorOf(r.ReadSample("sched_queue_bind_seconds_count", nil)), ErrNotFound, "bind")
}

func TestAPullGaugeThatFailsCostsOnlyItsOwnSeries(t *testing.T) {
	r := open(t, Options{PullTimeout: time.Minute})
	family := declare(r, KindGauge, "pulled", "how")
	for how, pull := range map[string]func() (float64, error){
		"well":  func() (float64, error) { return 7, r.SetNodes("up", 3) },
		"error": func() (float64, error) { return 1, errors.New("no") },
		"panic": func() (float64, error) { panic("no") },
		"exit":  func() (float64, error) { runtime.Goexit(); return 1, nil },
	} {
		check.Must(family.OpenPullGauge(pull, how))
	}
	runtime.GC()
	check.Contains(t, page(r, "/metrics"), `sched_nodes{state="up"} 3`, `sched_pull_failures_total{cause="failed"} 3`)
	check.Equal(t, sample(r, "sched_pulled", nil), 7)
}

func TestAPullFunctionIsReleasedHoweverItsGaugeGoes(t *testing.T) {
	for how, end := range map[string]func(*Registry, *Family, *PullGauge) error{
		"closed":   func(_ *Registry, _ *Family, g *PullGauge) error { return errors.Join(g.Close(), g.Close()) },
		"removed":  func(_ *Registry, f *Family, _ *PullGauge) error { return f.RemoveSeries(nil) },
		"registry": func(r *Registry, _ *Family, _ *PullGauge) error { return r.Close() },
	} {
		t.Run(how, func(t *testing.T) {
			r := open(t, Options{})
			family := declare(r, KindGauge, "pulled")
			released := make(chan int, 2)
			tracked := func() func() (float64, error) {
				held := new([8]float64)
				runtime.AddCleanup(held, func(n int) { released <- n }, 0)
				return func() (float64, error) { return held[0], nil }
			}
			gauge := check.Must(family.OpenPullGauge(tracked()))
			check.Fails(t, errorOf(family.OpenPullGauge(tracked())), ErrConflict, "")
			check.OK(end(r, family, gauge))
			check.Eventually(t, func() bool { runtime.GC(); return len(released) == 2 })
		})
	}
}

func TestFractions(t *testing.T) {
	r := open(t, Options{})
	cost := declare(r, KindCounter, "cost").Counter()
	ratio := check.Must(r.DeclareFamily(FamilyOptions{Kind: KindHistogram, Name: "fill", FloatBuckets: []float64{0.5, 0.9}})).Histogram()
	for range 10 {
		cost.AddFloat(0.1)
		ratio.RecordFloat(0.75)
	}
	cost.Add(2)
	cost.AddFloat(0.25)
	ratio.Record(2)
	for _, bad := range []float64{math.NaN(), math.Inf(1), -0.5} {
		cost.AddFloat(bad)
		ratio.RecordFloat(bad)
	}
	check.Equal(t, check.Must(cost.ReadFloat(Own)), 3.25)
	check.Equal(t, check.Must(cost.Read(Own)), 3)
	check.Equal(t, math.Abs(check.Must(ratio.Read(Own, 0.5)).Quantiles[0]/0.75-1) <= 0.011, true)
	check.Contains(t, page(r, "/metrics"), "\nsched_cost_total 3.25\n", `sched_fill_bucket{le="0.9"} 10`, "\nsched_fill_sum 9.5\n")
	check.Equal(t, sample(r, "sched_refused_total", nil), 6)
	check.Fails(t, errorOf(r.DeclareFamily(FamilyOptions{Kind: KindTimer, Name: "t", Fractional: true})), ErrInvalidArgument, "histogram")
}
