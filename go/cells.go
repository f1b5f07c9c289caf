package schedmetrics

// #include "shim.h"
import "C"

import (
	"sync/atomic"
	"unsafe"
)

// directCells is false with a library that lays its cells out in a way that this package does not
// know. Every recording is then a call.
var directCells = C.schedm_private_layout_version() == 1

// cells are a series' atomic words, in the library's memory. They live as long as the series' handle,
// and the race detector cannot see them, so each write ends with a runtime.KeepAlive.
type cells struct {
	first       unsafe.Pointer // nil without directCells
	strideBytes uintptr
	mask        uintptr
}

const wordBytes = 8

func newCells(given C.schedm_private_cells_t) cells {
	return cells{unsafe.Pointer(given.words), uintptr(given.stride) * wordBytes, uintptr(given.mask)}
}

// mine gives the stripe of the processor that runs the caller. Goroutines that run at the same time
// have different processors, which no hash of a goroutine could promise.
func (c *cells) mine() unsafe.Pointer {
	processor := procPin()
	procUnpin()
	return unsafe.Add(c.first, (uintptr(processor)&c.mask)*c.strideBytes)
}

func word(stripe unsafe.Pointer, index uintptr) *atomic.Uint64 {
	return (*atomic.Uint64)(unsafe.Add(stripe, index*wordBytes))
}

// The runtime keeps these two for outside packages: https://go.dev/issue/67401.

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()
