package schedmetrics

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"schedmetrics/internal/abi"
)

// A series is the handle of a counter, a gauge or a histogram.
type series[P any] struct {
	*handle[*P]
	removed *uint32 // in the library's memory
}

func ownSeries[P any](r *Registry, made *P, free func(*P)) series[P] {
	seriesHandles.Add(1)
	owner := own(r, made, func(made *P) {
		free(made)
		seriesHandles.Add(-1)
	})
	return series[P]{owner, abi.PrivateRemoved((*abi.PrivateSeries)(unsafe.Pointer(made)))}
}

// The caller keeps the handle alive.
func (s series[P]) isRemoved() bool { return atomic.LoadUint32(s.removed) != 0 }

func (s series[P]) remove() {
	bulkGate.enter()
	abi.PrivateRemove((*abi.PrivateSeries)(unsafe.Pointer(s.get())))
	bulkGate.leave()
	runtime.KeepAlive(s.handle)
	collectDeadHandles()
}

// A removed series keeps up to 4 kB in the library until its handle is collected. The collector cannot see
// those bytes, and under a large heap it runs seldom. So a removal starts it, once handles have piled up.
var handlesPerCollection int64 = 1 << 15

var (
	seriesHandles atomic.Int64
	fewestHandles atomic.Int64 // since the last collection that was started here
	collecting    atomic.Bool
)

func collectDeadHandles() {
	handles := seriesHandles.Load()
	fewest := min(handles, fewestHandles.Load())
	if handles-fewest > max(handlesPerCollection, fewest/4) && collecting.CompareAndSwap(false, true) {
		fewest = handles
		go func() {
			defer collecting.Store(false)
			runtime.GC()
		}()
	}
	fewestHandles.Store(fewest)
}
