package schedmetrics

import (
	"math/bits"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"schedmetrics/internal/abi"
)

// A Histogram is one series of a histogram family. Recording takes no lock, allocation or cgo call.
type Histogram struct {
	cells      cells
	firstSlots []uint16 // by key, the first slot that a value with that key can be in
	slotBounds []uint64 // the greatest value of each slot
	series     series[abi.Histogram]
}

// The words of a histogram's stripe. The sum wraps, so the flips of its top bit are counted.
const (
	sumWord = iota
	flipsWord
	firstSlotWord
)

// OpenHistogram opens a series of a histogram family.
func (f *Family) OpenHistogram(labelValues ...string) (*Histogram, error) {
	var made *abi.Histogram
	err := f.open(labelValues, func(s seriesName, e *abi.Error) int32 {
		return abi.HistogramOpen(s.family, s.queue, s.values, s.count, &made, e)
	})
	return newHistogram(f.registry(), made, err)
}

func newHistogram(r *Registry, made *abi.Histogram, err error) (*Histogram, error) {
	if err != nil {
		return nil, err
	}
	given := abi.PrivateHistogramCells(made)
	return &Histogram{
		cells:      newCells(given),
		firstSlots: unsafe.Slice(given.FirstSlots, given.FirstSlotCount),
		slotBounds: unsafe.Slice(given.SlotBounds, given.SlotCount),
		series:     ownSeries(r, made, abi.HistogramFree),
	}, nil
}

// owner does not copy the cells, which writers change.
func (h *Histogram) owner() (owner series[abi.Histogram]) {
	if h != nil {
		owner = h.series
	}
	return owner
}

func (h *Histogram) c() *abi.Histogram { return h.owner().get() }

// Record records a value. One beyond 2^63, as a negative one becomes, is counted as refused.
func (h *Histogram) Record(value uint64) {
	if h == nil || h.cells.first == nil || int64(value) < 0 {
		h.recordByCall(value)
		return
	}
	// A write would bring back the pages that a removed series has given up.
	if h.series.isRemoved() {
		runtime.KeepAlive(h)
		return
	}
	var hint *stripeHint
	stripe := atomic.LoadPointer(&h.cells.common)
	if stripe == nil {
		stripe, hint = h.cells.ownStripe()
	}
	count := word(stripe, firstSlotWord+h.slot(value)).Add(1)
	if sum := word(stripe, sumWord).Add(value); int64(sum^(sum-value)) < 0 {
		word(stripe, flipsWord).Add(1)
	}
	runtime.KeepAlive(h)
	switch {
	case count%checkEvery != 0:
	case hint == nil:
		h.cells.watchForRivals()
	default:
		hint.followProcessor()
	}
}

// RecordFloat records a value in a family that is [FamilyOptions.Fractional], with a cgo call. NaN, an infinity, a
// negative value, and any value in another family, are counted as refused.
func (h *Histogram) RecordFloat(value float64) {
	abi.HistogramRecordDouble(h.c(), value)
	runtime.KeepAlive(h)
}

//go:noinline
func (h *Histogram) recordByCall(value uint64) {
	abi.HistogramRecord(h.c(), value)
	runtime.KeepAlive(h)
}

func (h *Histogram) slot(value uint64) uintptr {
	// A value's key is its exponent and its next six bits.
	shift := uint(bits.Len64(value|64)-7) & 63
	slot := uintptr(h.firstSlots[uint64(shift)<<6+value>>shift])
	// The first step is a toss-up, so it takes no branch. More are rare.
	slot += uintptr((h.slotBounds[slot] - value) >> 63)
	for value > h.slotBounds[slot] {
		slot++
	}
	return slot
}

// Remove is [Counter.Remove].
func (h *Histogram) Remove() { h.owner().remove() }

// A Summary describes a histogram's recordings, in their own unit: nanoseconds for a timer.
type Summary struct {
	Count uint64
	Sum   float64
	Mean  float64 // 0 if there are no recordings
	// For each quantile that was asked for, the recording of that rank within 1.1%, or 0 if there are none.
	Quantiles []float64
}

// Read describes the recordings in a scope, with these quantiles from 0 to 1. It resets nothing.
func (h *Histogram) Read(scope Scope, quantiles ...float64) (Summary, error) {
	var c readCall
	var read abi.Summary
	values := make([]float64, len(quantiles))
	status := abi.HistogramRead(h.c(), uint32(scope), unsafe.SliceData(quantiles), unsafe.SliceData(values), len(values), &read, c.begin())
	if err := c.end(status, h); err != nil {
		return Summary{}, err
	}
	return Summary{read.Count, read.Sum, read.Mean, values}, nil
}

// A Timer is one series of a timer family: a [Histogram] of durations.
type Timer Histogram

// OpenTimer opens a series of a timer family.
func (f *Family) OpenTimer(labelValues ...string) (*Timer, error) {
	h, err := f.OpenHistogram(labelValues...)
	return (*Timer)(h), err
}

// OpenLatencyTimer opens the timer of one operation.
func (r *Registry) OpenLatencyTimer(operation string) (*Timer, error) {
	var c call
	var made *abi.Histogram
	status := abi.OpenLatencyTimer(r.c(), lend(operation), &made, c.begin())
	h, err := newHistogram(r, made, c.end(status, r))
	return (*Timer)(h), err
}

// Record records a duration. A negative one is counted as refused.
func (t *Timer) Record(d time.Duration) {
	// The least duration would otherwise become 2^63, which a histogram takes.
	(*Histogram)(t).Record(uint64(max(d, -1)))
}

// RecordSince records the time since start, as in `defer timer.RecordSince(time.Now())`.
func (t *Timer) RecordSince(start time.Time) { t.Record(time.Since(start)) }

// Remove is [Counter.Remove].
func (t *Timer) Remove() { (*Histogram)(t).Remove() }

// Read is [Histogram.Read], in nanoseconds.
func (t *Timer) Read(scope Scope, quantiles ...float64) (Summary, error) {
	return (*Histogram)(t).Read(scope, quantiles...)
}
