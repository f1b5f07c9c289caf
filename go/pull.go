package schedmetrics

import (
	"runtime"
	"sync"

	"schedmetrics/internal/abi"
)

// A PullGauge is a series of a gauge family whose value comes from a function. It stays, with or
// without a reference to it, until it is closed or its series, queue or registry goes.
type PullGauge struct {
	free func()
}

// OpenPullGauge makes a series that asks pull for its value before each snapshot, one call at a time.
// The function may block, use the registry, and close its own gauge. A call that fails, panics, gives NaN
// or misses the deadline leaves the series out of that page, and is counted. If the series exists, the
// error is [ErrConflict].
func (f *Family) OpenPullGauge(pull func() (float64, error), labelValues ...string) (*PullGauge, error) {
	if pull == nil {
		return nil, &refusal{ErrNullArgument, "the pull function is nil"}
	}
	gauge := &PullGauge{}
	context := abi.Keep(abi.PullFunc(func() (value float64, ok bool) {
		isolated(func() {
			pulled, err := pull()
			value, ok = pulled, err == nil
		})
		// So the gauge lives until the library releases this function.
		runtime.KeepAlive(gauge)
		return value, ok
	}))
	var made *abi.PullGauge
	err := f.open(labelValues, func(s seriesName, e *abi.Error) int32 {
		return abi.ShimPullGaugeOpen(s.family, s.queue, s.values, s.count, context, &made, e)
	})
	if err != nil {
		return nil, err
	}
	gauge.free = sync.OnceFunc(func() {
		bulkGate.enter()
		defer bulkGate.leave()
		abi.PullGaugeFree(made)
	})
	runtime.AddCleanup(gauge, func(free func()) { free() }, gauge.free)
	return gauge, nil
}

// Close removes the series, and does not wait for a call that has begun. It may be repeated, and returns nil.
func (g *PullGauge) Close() error {
	if free := orZero(g).free; free != nil {
		free()
	}
	return nil
}
