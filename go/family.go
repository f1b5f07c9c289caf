package schedmetrics

import (
	"math/rand/v2"
	"time"
	"unsafe"

	"schedmetrics/internal/abi"
)

// A Kind is what a family's series are.
type Kind uint32

// The kinds.
const (
	KindCounter   Kind = abi.COUNTER   // a number that only rises
	KindGauge     Kind = abi.GAUGE     // a finite float
	KindHistogram Kind = abi.HISTOGRAM // a distribution of whole numbers up to 2^63, or of fractions
	KindTimer     Kind = abi.TIMER     // a histogram of durations, which a page shows in seconds
)

// FamilyOptions declare a family. Only Kind and Name are needed.
type FamilyOptions struct {
	Kind Kind
	// ASCII letters, digits and _. The page puts the namespace before it, and the unit and a counter's
	// _total after it unless they are there.
	Name       string
	Help       string
	Unit       string   // such as "bytes"
	LabelNames []string // at most 32

	Buckets      []uint64        // a histogram's inclusive upper bounds, rising, at most 256: powers of ten
	TimerBuckets []time.Duration // a timer's: 10 µs to 1,000 s

	Fractional   bool      // a histogram takes fractions, by [Histogram.RecordFloat]
	FloatBuckets []float64 // its bounds, in place of Buckets; to give them is to say Fractional

	Striped     bool // spreads a counter or histogram over 16 stripes, for many busy goroutines
	PerQueue    bool // a series belongs to a queue and goes with it; see [Family.In]
	Summed      bool // per queue, and with roll-up a parent shows the sum of its subtree
	NoQuantiles bool // keeps only the buckets, and not the 15 kB a stripe that quantiles take

	// The family's name in each view, where {label} stands for a label's value. Empty leaves it out.
	YuniKornName, MesosName, YARNName string
}

// A Family is a family of counters, gauges, histograms or timers. Its Open methods take label values in
// the order of the family's label names, and create the series at 0 if it is new.
type Family struct {
	declared *declaredFamily
	queue    *Queue
}

// A registry has one declaredFamily for each way in which a family was named, so that a host that asks for
// its family again and again finds the same series by label.
type declaredFamily struct {
	handle *handle[*abi.Family]
	series seriesTable // those outside the queues
	salt   uint64
}

type familyName struct {
	name, unit string
	kind       Kind
}

// DeclareFamily declares a family, or gives the one that was declared the very same way.
func (r *Registry) DeclareFamily(options FamilyOptions) (*Family, error) {
	if len(options.TimerBuckets) > 0 && (options.Kind != KindTimer || len(options.Buckets) > 0) {
		return nil, &refusal{ErrInvalidArgument, "TimerBuckets are for a timer, in place of Buckets"}
	}
	var l loan
	defer l.Unpin()
	var c call
	var made *abi.Family
	lent := options.lend(&l)
	var status int32
	if bounds := options.FloatBuckets; options.Fractional || len(bounds) > 0 {
		status = abi.DeclareFractionalHistogram(r.c(), lent, unsafe.SliceData(bounds), len(bounds), &made, c.begin())
	} else {
		status = abi.DeclareFamily(r.c(), lent, &made, c.begin())
	}
	return newFamily(r, familyName{options.Name, options.Unit, options.Kind}, made, c.end(status, r))
}

func (o *FamilyOptions) lend(l *loan) *abi.FamilyOptions {
	lent := &abi.FamilyOptions{
		Size: abi.SizeofFamilyOptions,
		Kind: uint32(o.Kind),
		Flags: bitIf(o.Striped, abi.FAMILY_STRIPED) | bitIf(o.PerQueue, abi.FAMILY_PER_QUEUE) |
			bitIf(o.Summed, abi.FAMILY_SUMMED) | bitIf(o.NoQuantiles, abi.FAMILY_NO_QUANTILES),
		Name:         l.text(o.Name),
		Help:         l.text(o.Help),
		Unit:         l.text(o.Unit),
		YunikornName: l.text(o.YuniKornName),
		MesosName:    l.text(o.MesosName),
		YarnName:     l.text(o.YARNName),
	}
	lent.LabelNames, lent.LabelCount = l.texts(o.LabelNames)
	lent.Buckets, lent.BucketCount = pinArray(l, o.Buckets)
	if len(o.TimerBuckets) > 0 {
		lent.Buckets, lent.BucketCount = l.durations(o.TimerBuckets)
	}
	return lent
}

// FindFamily finds a family by its name without the namespace: the host's, a view's, or one of
// messages_total, latency_seconds, nodes, frameworks and leader.
func (r *Registry) FindFamily(name string) (*Family, error) {
	var c call
	var made *abi.Family
	status := abi.FindFamily(r.c(), lend(name), &made, c.begin())
	return newFamily(r, familyName{name: name}, made, c.end(status, r))
}

func newFamily(r *Registry, name familyName, made *abi.Family, err error) (*Family, error) {
	if err != nil {
		return nil, err
	}
	declared, _ := r.families.LoadOrStore(name, &declaredFamily{handle: own(r, made, abi.FamilyFree), salt: rand.Uint64()})
	return &Family{declared: declared.(*declaredFamily)}, nil
}

// In gives the part of a per-queue family that belongs to one queue. Without it, series are opened in the
// cluster and removed from every queue.
func (f *Family) In(queue *Queue) *Family {
	// A queue that could not be registered must not stand for the cluster, or for every queue.
	if f == nil || queue == nil || queue.handle == nil {
		return nil
	}
	return &Family{f.declared, queue}
}

func (f *Family) handle() *handle[*abi.Family] {
	if declared := orZero(f).declared; declared != nil {
		return declared.handle
	}
	return nil
}

func (f *Family) c() (*abi.Family, *abi.Queue) { return f.handle().get(), orZero(f).queue.c() }

func (f *Family) registry() *Registry { return orZero(f.handle()).registry }

// RemoveSeries removes the series that have all of these labels; with none, every series.
func (f *Family) RemoveSeries(labels Labels) error {
	var l loan
	defer l.Unpin()
	var c bulkCall
	family, queue := f.c()
	first, count := l.labels(labels)
	return c.end(abi.FamilyRemoveSeries(family, queue, first, count, c.begin()), f)
}

// A seriesName is the arguments that every call to open a series starts with.
type seriesName struct {
	family *abi.Family
	queue  *abi.Queue
	values *abi.Str
	count  int
}

func (f *Family) open(labelValues []string, open func(seriesName, *abi.Error) int32) error {
	var l loan
	defer l.Unpin()
	var name seriesName
	name.family, name.queue = f.c()
	name.values, name.count = l.texts(labelValues)
	var c call
	return c.end(open(name, c.begin()), f)
}
