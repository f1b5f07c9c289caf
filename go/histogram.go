package schedmetrics

// #include "shim.h"
import "C"

import (
	"math/bits"
	"runtime"
	"time"
	"unsafe"
)

// A Histogram is one series of a histogram family. Recording takes no lock, allocation or cgo call.
type Histogram struct {
	cells      cells
	firstSlots []uint16 // by key, the first slot that a value with that key can be in
	slotBounds []uint64 // the greatest value of each slot
	handle     *handle[*C.schedm_histogram_t]
}

// The words of a histogram's stripe. The sum wraps, so the flips of its top bit are counted.
const (
	sumWord = iota
	flipsWord
	firstSlotWord
)

// OpenHistogram opens a series of a histogram family.
func (f *Family) OpenHistogram(labelValues ...string) (*Histogram, error) {
	var made *C.schedm_histogram_t
	err := f.open(labelValues, func(s seriesName, e *C.schedm_error_t) C.schedm_status_t {
		return C.schedm_histogram_open(s.family, s.queue, s.values, s.count, &made, e)
	})
	return newHistogram(f.registry(), made, err)
}

func newHistogram(r *Registry, made *C.schedm_histogram_t, err error) (*Histogram, error) {
	if err != nil {
		return nil, err
	}
	h := &Histogram{}
	if directCells {
		given := C.schedm_private_histogram_cells(made)
		h.cells = newCells(given)
		h.firstSlots = unsafe.Slice((*uint16)(given.first_slots), given.first_slot_count)
		h.slotBounds = unsafe.Slice((*uint64)(given.slot_bounds), given.slot_count)
	}
	h.handle = own(r, made, func(made *C.schedm_histogram_t) { C.schedm_histogram_free(made) })
	return h, nil
}

func (h *Histogram) c() *C.schedm_histogram_t { return orZero(h).handle.get() }

// Record records a value. One beyond 2^63, as a negative one becomes, is counted as refused.
func (h *Histogram) Record(value uint64) {
	if h == nil || h.cells.first == nil || int64(value) < 0 {
		h.recordByCall(value)
		return
	}
	seat := mySeat()
	stripe := h.cells.stripe(seat)
	count := word(stripe, firstSlotWord+h.slot(value)).Add(1)
	if sum := word(stripe, sumWord).Add(value); int64(sum^(sum-value)) < 0 {
		word(stripe, flipsWord).Add(1)
	}
	runtime.KeepAlive(h)
	if count%checkEvery == 0 {
		seat.followProcessor()
	}
}

//go:noinline
func (h *Histogram) recordByCall(value uint64) {
	C.schedm_histogram_record(h.c(), C.uint64_t(value))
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
	var c call
	var read C.schedm_summary_t
	values := make([]float64, len(quantiles))
	asked, found := (*C.double)(unsafe.SliceData(quantiles)), (*C.double)(unsafe.SliceData(values))
	status := C.schedm_histogram_read(h.c(), C.schedm_scope_t(scope), asked, found, C.size_t(len(values)), &read, &c.error)
	if err := c.end(status, h); err != nil {
		return Summary{}, err
	}
	return Summary{uint64(read.count), float64(read.sum), float64(read.mean), values}, nil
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
	var made *C.schedm_histogram_t
	status := C.schedm_open_latency_timer(r.c(), lend(operation), &made, &c.error)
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

// Read is [Histogram.Read], in nanoseconds.
func (t *Timer) Read(scope Scope, quantiles ...float64) (Summary, error) {
	return (*Histogram)(t).Read(scope, quantiles...)
}
