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
	return series[P]{own(r, made, free), abi.PrivateRemoved((*abi.PrivateSeries)(unsafe.Pointer(made)))}
}

// The caller keeps the handle alive.
func (s series[P]) isRemoved() bool { return atomic.LoadUint32(s.removed) != 0 }

func (s series[P]) remove() {
	bulkGate.enter()
	abi.PrivateRemove((*abi.PrivateSeries)(unsafe.Pointer(s.get())))
	bulkGate.leave()
	runtime.KeepAlive(s.handle)
}
