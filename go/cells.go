package schedmetrics

import (
	"sync/atomic"
	"unsafe"

	"schedmetrics/internal/abi"
)

const layoutVersion = 1

// directCells is false with a library that lays its cells out in a way that this package does not
// know. Every recording is then a call.
var directCells = abi.PrivateLayoutVersion() == layoutVersion

// cells are a series' atomic words, in the library's memory. They live as long as the series' handle,
// and the race detector cannot see them, so each write ends with a runtime.KeepAlive.
type cells struct {
	first       unsafe.Pointer // nil without directCells
	strideBytes uintptr
	mask        uintptr
}

const wordBytes = 8

func newCells(given abi.PrivateCells) cells {
	return cells{unsafe.Pointer(given.Words), uintptr(given.Stride) * wordBytes, uintptr(given.Mask)}
}

// A seat holds the stripe of the goroutines whose stacks hash to it. A hash alone would put one pair of
// busy goroutines in sixteen on the same stripe, and asking for the processor on every write would cost
// as much as the write. So a writer asks now and then: those that run at once have different processors.
type seat struct{ stripe atomic.Uint32 }

const (
	seatBits = 12
	// A writer checks its seat when it carries a count past a multiple of this.
	checkEvery = 256
	// No two stacks share an aligned block of 2^stackBits bytes.
	stackBits = 11
)

var seats [1 << seatBits]seat

func mySeat() *seat {
	var onStack byte
	block := uint64(uintptr(unsafe.Pointer(&onStack)) >> stackBits)
	return &seats[block*0x9E3779B97F4A7C15>>(64-seatBits)]
}

//go:noinline
func (s *seat) followProcessor() {
	processor := uint32(procPin())
	procUnpin()
	if s.stripe.Load() != processor {
		s.stripe.Store(processor)
	}
}

func (c *cells) stripe(s *seat) unsafe.Pointer {
	return unsafe.Add(c.first, (uintptr(s.stripe.Load())&c.mask)*c.strideBytes)
}

func word(stripe unsafe.Pointer, index uintptr) *atomic.Uint64 {
	return (*atomic.Uint64)(unsafe.Add(stripe, index*wordBytes))
}

// The runtime keeps these two for outside packages: https://go.dev/issue/67401.

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()
