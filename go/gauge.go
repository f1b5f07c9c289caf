package schedmetrics

// #include "shim.h"
import "C"

import (
	"math"
	"runtime"
	"sync/atomic"
)

// A Gauge is one series of a gauge family. Writing to it takes no lock, allocation or cgo call.
type Gauge struct {
	bits   *atomic.Uint64 // of a float64; nil without directCells
	handle *handle[*C.schedm_gauge_t]
}

// OpenGauge opens a series of a gauge family. It gives [ErrConflict] if a pull gauge has the series.
func (f *Family) OpenGauge(labelValues ...string) (*Gauge, error) {
	var made *C.schedm_gauge_t
	err := f.open(labelValues, func(s seriesName, e *C.schedm_error_t) C.schedm_status_t {
		return C.schedm_gauge_open(s.family, s.queue, s.values, s.count, &made, e)
	})
	if err != nil {
		return nil, err
	}
	gauge := &Gauge{}
	if directCells {
		gauge.bits = word(newCells(C.schedm_private_gauge_cells(made)).first, 0)
	}
	gauge.handle = own(f.registry(), made, func(made *C.schedm_gauge_t) { C.schedm_gauge_free(made) })
	return gauge, nil
}

func (g *Gauge) c() *C.schedm_gauge_t { return orZero(g).handle.get() }

func isFinite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }

// Set sets the value. NaN and infinities are counted as refused.
func (g *Gauge) Set(value float64) {
	if g != nil && g.bits != nil && isFinite(value) {
		g.bits.Store(math.Float64bits(value))
	} else {
		C.schedm_gauge_set(g.c(), C.double(value))
	}
	runtime.KeepAlive(g)
}

// Add adds to the value. A sum that is not finite is counted as refused.
func (g *Gauge) Add(delta float64) {
	if g == nil || g.bits == nil || !addFinite(g.bits, delta) {
		C.schedm_gauge_add(g.c(), C.double(delta))
	}
	runtime.KeepAlive(g)
}

func addFinite(bits *atomic.Uint64, delta float64) bool {
	for {
		before := bits.Load()
		sum := math.Float64frombits(before) + delta
		if !isFinite(sum) {
			return false
		}
		if bits.CompareAndSwap(before, math.Float64bits(sum)) {
			return true
		}
	}
}

// Read gives the value, in the scope [Own] or [Subtree]. Pull gauges are not part of a subtree here.
func (g *Gauge) Read(scope Scope) (float64, error) {
	var c call
	var value C.double
	status := C.schedm_gauge_read(g.c(), C.schedm_scope_t(scope), &value, &c.error)
	return float64(value), c.end(status, g)
}
