package schedmetrics

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// Counter gives the series with these label values, and opens it if it is new or has been removed. Otherwise
// it costs a map's lookup, and allocates nothing. Where [Family.OpenCounter] would give an error, the
// refusal is counted in sched_refused_total, and the nil Counter ignores writes.
func (f *Family) Counter(labelValues ...string) *Counter {
	if found, isKnown := f.find(labelValues).(*Counter); isKnown {
		return found
	}
	return openAndKeep(f, labelValues, (*Family).OpenCounter)
}

// Gauge is [Family.Counter] for a gauge family.
func (f *Family) Gauge(labelValues ...string) *Gauge {
	if found, isKnown := f.find(labelValues).(*Gauge); isKnown {
		return found
	}
	return openAndKeep(f, labelValues, (*Family).OpenGauge)
}

// Histogram is [Family.Counter] for a histogram family.
func (f *Family) Histogram(labelValues ...string) *Histogram {
	if found, isKnown := f.find(labelValues).(*Histogram); isKnown {
		return found
	}
	return openAndKeep(f, labelValues, (*Family).OpenHistogram)
}

// Timer is [Family.Counter] for a timer family.
func (f *Family) Timer(labelValues ...string) *Timer { return (*Timer)(f.Histogram(labelValues...)) }

type instrument interface{ removedWord() *uint32 }

func (c *Counter) removedWord() *uint32   { return c.series.removed }
func (g *Gauge) removedWord() *uint32     { return g.series.removed }
func (h *Histogram) removedWord() *uint32 { return h.series.removed }

// A seriesTable has the series that were asked for by label: a family's, or a queue's of any family. A lookup
// takes no lock, since a slot is never emptied, and a table that is half full is replaced whole.
type seriesTable struct {
	slots atomic.Pointer[slots]

	writing sync.Mutex
	filled  int
}

// slots are open addressing, and their number is a power of two.
type slots []atomic.Pointer[knownSeries]

type knownSeries struct {
	hash       uint64
	family     *declaredFamily
	values     []string
	removed    *uint32
	instrument instrument
}

func (s *knownSeries) isLive() bool { return s != nil && atomic.LoadUint32(s.removed) == 0 }

func (d *declaredFamily) hash(values []string) (hash uint64) {
	// A queue's series without labels differ only in their family.
	hash = d.salt
	for _, value := range values {
		hash = bits.RotateLeft64(hash, 23) ^ maphash.String(hashSeed, value)
	}
	return hash
}

var hashSeed = maphash.MakeSeed()

// search gives the slot that has the series, or else the empty one where it belongs.
func (s slots) search(hash uint64, family *declaredFamily, values []string) (*atomic.Pointer[knownSeries], *knownSeries) {
	for index := hash; ; index++ {
		slot := &s[index&uint64(len(s)-1)]
		if known := slot.Load(); known == nil || known.hash == hash && known.family == family && slices.Equal(known.values, values) {
			return slot, known
		}
	}
}

func (f *Family) find(values []string) instrument {
	if f == nil || f.declared == nil {
		return nil
	}
	if slots := f.table().slots.Load(); slots != nil {
		if _, known := slots.search(f.declared.hash(values), f.declared, values); known.isLive() {
			return known.instrument
		}
	}
	return nil
}

func (f *Family) table() *seriesTable {
	if f.queue != nil {
		return f.queue.series
	}
	return &f.declared.series
}

// openAndKeep passes on only copies, so that the caller's family and values can stay on its stack.
func openAndKeep[I instrument](f *Family, values []string, open func(*Family, ...string) (I, error)) I {
	family, copies := orZero(f), cloneAll(values)
	opened, err := open(&family, copies...)
	if err == nil {
		family.table().keep(&knownSeries{family.declared.hash(copies), family.declared, copies, opened.removedWord(), opened})
	}
	return opened
}

func (t *seriesTable) keep(series *knownSeries) {
	t.writing.Lock()
	defer t.writing.Unlock()
	if t.filled >= len(orZero(t.slots.Load()))/2 {
		t.rebuild()
	}
	slot, replaced := t.slots.Load().search(series.hash, series.family, series.values)
	slot.Store(series)
	if replaced == nil {
		t.filled++
	}
}

// rebuild leaves the removed series out, and the table at most a third full.
func (t *seriesTable) rebuild() {
	var live []*knownSeries
	old := orZero(t.slots.Load())
	for i := range old {
		if known := old[i].Load(); known.isLive() {
			live = append(live, known)
		}
	}
	rebuilt := make(slots, 1<<bits.Len(uint(3*len(live)+3)))
	for _, known := range live {
		slot, _ := rebuilt.search(known.hash, known.family, known.values)
		slot.Store(known)
	}
	t.filled = len(live)
	t.slots.Store(&rebuilt)
}
