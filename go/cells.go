package schedmetrics

import (
	"sync/atomic"
	"time"
	"unsafe"

	"schedmetrics/internal/abi"
)

// cells are a series' atomic words, in the library's memory. They live as long as the series' handle,
// and the race detector cannot see them, so each write ends with a runtime.KeepAlive.
//
// Finding a goroutine's own stripe costs nearly as much as the write. So a handle's writers all use one
// stripe, until they are seen to run at once. The fields that change are plain ones, read and written
// atomically, since a host may copy an instrument.
type cells struct {
	common unsafe.Pointer // that one stripe; nil from then on

	first       unsafe.Pointer
	strideBytes uintptr
	mask        uintptr

	lastMove   int64 // when the common stripe last followed a writer to another processor
	quickMoves int64 // how many moves in a row came soon after the one before
}

const (
	wordBytes = 8
	// A writer asks for its processor when it carries a count past a multiple of this. To ask each time
	// would cost as much as the write.
	checkEvery = 256
	// One goroutine changes its processor seldom, and two that run at once seem to do so all the time.
	quickMove, quickMovesOfRivals = time.Millisecond, 8
)

var epoch = time.Now()

func newCells(given abi.PrivateCells) cells {
	first := unsafe.Pointer(given.Words)
	return cells{common: first, first: first, strideBytes: uintptr(given.Stride) * wordBytes, mask: uintptr(given.Mask)}
}

func (c *cells) stripeAt(index uint32) unsafe.Pointer {
	return unsafe.Add(c.first, (uintptr(index)&c.mask)*c.strideBytes)
}

// ownStripe is for when there is no common one.
func (c *cells) ownStripe() (unsafe.Pointer, *stripeHint) {
	var onStack byte
	block := uint64(uintptr(unsafe.Pointer(&onStack)) >> stackBits)
	hint := &stripeHints[block*0x9E3779B97F4A7C15>>(64-hintBits)]
	return c.stripeAt(hint.Load()), hint
}

// watchForRivals keeps the common stripe on the writer's processor, so that two handles of one series do not
// share one either, and gives it up once the handle has several writers.
func (c *cells) watchForRivals() {
	before, here := atomic.LoadPointer(&c.common), c.stripeAt(processor())
	if before == nil || before == here || !atomic.CompareAndSwapPointer(&c.common, before, here) {
		return
	}
	if now := int64(time.Since(epoch)); now-atomic.SwapInt64(&c.lastMove, now) > int64(quickMove) {
		atomic.StoreInt64(&c.quickMoves, 0)
	} else if atomic.AddInt64(&c.quickMoves, 1) >= quickMovesOfRivals {
		atomic.StorePointer(&c.common, nil)
	}
}

// A stripeHint is the last known processor of the goroutines whose stacks hash to it. The hash alone would
// put one pair of busy goroutines in sixteen on the same stripe, but those that run at once have different processors.
type stripeHint struct{ atomic.Uint32 }

const (
	hintBits = 12
	// No two stacks share an aligned block of 2^stackBits bytes.
	stackBits = 11
)

var stripeHints [1 << hintBits]stripeHint

//go:noinline
func (h *stripeHint) followProcessor() {
	if here := processor(); h.Load() != here {
		h.Store(here)
	}
}

func word(stripe unsafe.Pointer, index uintptr) *atomic.Uint64 {
	return (*atomic.Uint64)(unsafe.Add(stripe, index*wordBytes))
}

func processor() uint32 {
	index := procPin()
	procUnpin()
	return uint32(index)
}

// The runtime keeps these two for outside packages: https://go.dev/issue/67401.

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()
