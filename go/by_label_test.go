package schedmetrics

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"schedmetrics/internal/check"
)

func TestEachLabelledSeriesIsItsOwn(t *testing.T) {
	r := open(t, Options{})
	counters := declare(r, KindCounter, "binds", "a", "b")
	for range 2 {
		for i := range uint64(300) {
			counters.Counter(fmt.Sprint(i), "x").Add(i)
		}
	}
	for i := range uint64(300) {
		check.Equal(t, check.Must(check.Must(counters.OpenCounter(fmt.Sprint(i), "x")).Read(Own)), 2*i)
	}
	counters.Counter("ab", "").Add(1)
	counters.Counter("a", "b").Add(2)
	counters.Counter("b", "a").Add(3)
	declare(r, KindGauge, "g", "a").Gauge("a").Set(4)
	declare(r, KindTimer, "t").Timer().Record(5 * time.Second)
	check.Contains(t, page(r, "/metrics"), `{a="ab",b=""} 1`, `{a="a",b="b"} 2`, `{a="b",b="a"} 3`, `sched_g{a="a"} 4`, "sched_t_seconds_sum 5")
	check.Equal(t, declare(r, KindCounter, "binds", "a", "b").Counter("a", "b") == counters.Counter("a", "b"), true)

	check.Equal(t, counters.Counter("too few") == nil && counters.Gauge("a", "b") == nil, true)
	check.Equal(t, sample(r, "sched_refused_total", nil), 2)
}

func TestASeriesByLabelIsNeverARemovedOne(t *testing.T) {
	r := open(t, Options{})
	options := FamilyOptions{Kind: KindCounter, Name: "binds", LabelNames: []string{"a"}, PerQueue: true}
	family, q := check.Must(r.DeclareFamily(options)), check.Must(r.RegisterQueue("q"))
	for _, remove := range []func(){
		func() { check.OK(family.RemoveSeries(Labels{"a": "x"})) },
		func() { check.OK(check.Must(r.FindFamily("binds_total")).RemoveSeries(nil)) },
		func() { check.Must(family.In(q).OpenCounter("x")).Remove() },
		func() { check.OK(r.RemoveQueue("q")); q = check.Must(r.RegisterQueue("q")) },
	} {
		old := family.In(q).Counter("x")
		old.Add(7)
		remove()
		check.Equal(t, strings.Contains(page(r, "/metrics"), `queue="q",a="x"`), false)
		family.In(q).Counter("x").Inc()
		old.Remove()
		old.Inc()
		check.Equal(t, sample(r, "sched_queue_binds_total", Labels{"queue": "q"}), 1)
	}
}

func TestRemovedSeriesDoNotPileUpInTheTable(t *testing.T) {
	family := declare(open(t, Options{}), KindGauge, "g", "a")
	for i := range 2000 {
		family.Gauge(fmt.Sprint(i)).Remove()
	}
	check.Equal(t, len(*family.table().slots.Load()) < 20, true)
}

func TestLookupsByLabelAllocateNothing(t *testing.T) {
	r := open(t, Options{})
	q := check.Must(r.RegisterQueue("q"))
	counters := declare(r, KindCounter, "binds", "a", "b")
	timers := check.Must(r.DeclareFamily(FamilyOptions{Kind: KindTimer, Name: "bind", LabelNames: []string{"a"}, PerQueue: true}))
	value := []byte("made on the spot")
	check.Equal(t, testing.AllocsPerRun(1000, func() {
		counters.Counter("a", string(value)).Inc()
		timers.In(q).Timer("a").Record(1)
	}), 0)
}

func TestStressLookupsRaceWithGrowthAndRemoval(t *testing.T) {
	r := open(t, Options{})
	family := declare(r, KindCounter, "binds", "a", "b")
	steps := 2000 * *rounds
	race(func(int) {
		for step := range steps {
			family.Counter(fmt.Sprint(step%500), "kept").Inc()
			family.Counter(fmt.Sprint(step%7), "doomed").Inc()
		}
	}, runtime.GC, func() {
		family.Counter("0", "doomed").Remove()
		check.OK(family.RemoveSeries(Labels{"b": "doomed"}))
	})
	check.Equal(t, sample(r, "sched_binds_total", Labels{"b": "kept"}), float64(writers*steps))
}
