package schedmetrics

import (
	"math"
	"runtime"
	"sync/atomic"

	"schedmetrics/internal/abi"
)

// A Gauge is one series of a gauge family. Writing to it takes no lock, allocation or cgo call.
type Gauge struct {
	bits   *atomic.Uint64 // of a float64
	series series[abi.Gauge]
}

// OpenGauge opens a series of a gauge family. It gives [ErrConflict] if a pull gauge has the series.
func (f *Family) OpenGauge(labelValues ...string) (*Gauge, error) {
	var made *abi.Gauge
	err := f.open(labelValues, func(s seriesName, e *abi.Error) int32 {
		return abi.GaugeOpen(s.family, s.queue, s.values, s.count, &made, e)
	})
	if err != nil {
		return nil, err
	}
	return &Gauge{word(newCells(abi.PrivateGaugeCells(made)).first, 0), ownSeries(f.registry(), made, abi.GaugeFree)}, nil
}

func (g *Gauge) c() *abi.Gauge { return orZero(g).series.get() }

func isFinite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }

// Set sets the value. NaN and infinities are counted as refused.
func (g *Gauge) Set(value float64) {
	if g != nil && g.bits != nil && isFinite(value) {
		g.bits.Store(math.Float64bits(value))
	} else {
		abi.GaugeSet(g.c(), value)
	}
	runtime.KeepAlive(g)
}

// Add adds to the value. A sum that is not finite is counted as refused.
func (g *Gauge) Add(delta float64) {
	if g == nil || g.bits == nil || !addFinite(g.bits, delta) {
		abi.GaugeAdd(g.c(), delta)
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

// Remove is [Counter.Remove].
func (g *Gauge) Remove() { orZero(g).series.remove() }

// Read gives the value, in the scope [Own] or [Subtree]. Pull gauges are not part of a subtree here.
func (g *Gauge) Read(scope Scope) (float64, error) {
	var c readCall
	var value float64
	status := abi.GaugeRead(g.c(), uint32(scope), &value, c.begin())
	return value, c.end(status, g)
}
