package schedmetrics

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"schedmetrics/internal/abi"
)

// A Counter is one series of a counter family. Adding to it takes no lock, allocation or cgo call.
type Counter struct {
	cells  cells
	series series[abi.Counter]
}

// OpenCounter opens a series of a counter family.
func (f *Family) OpenCounter(labelValues ...string) (*Counter, error) {
	var made *abi.Counter
	err := f.open(labelValues, func(s seriesName, e *abi.Error) int32 {
		return abi.CounterOpen(s.family, s.queue, s.values, s.count, &made, e)
	})
	return newCounter(f.registry(), made, err)
}

// OpenMessageCounter opens the counter of one type of message.
func (r *Registry) OpenMessageCounter(messageType string) (*Counter, error) {
	var c call
	var made *abi.Counter
	status := abi.OpenMessageCounter(r.c(), lend(messageType), &made, c.begin())
	return newCounter(r, made, c.end(status, r))
}

func newCounter(r *Registry, made *abi.Counter, err error) (*Counter, error) {
	if err != nil {
		return nil, err
	}
	return &Counter{newCells(abi.PrivateCounterCells(made)), ownSeries(r, made, abi.CounterFree)}, nil
}

// owner does not copy the cells, which writers change.
func (c *Counter) owner() (owner series[abi.Counter]) {
	if c != nil {
		owner = c.series
	}
	return owner
}

func (c *Counter) c() *abi.Counter { return c.owner().get() }

// Inc adds 1.
func (c *Counter) Inc() { c.Add(1) }

// Add adds n. A number beyond 2^63, as a negative one becomes, is counted as refused.
func (c *Counter) Add(n uint64) { c.add(n, (*Counter).finishAdd) }

// add is inlined into its callers. It takes finishAdd as an argument, since to name it would cost too much
// of the compiler's budget for that.
func (c *Counter) add(n uint64, finish func(*Counter, uint64, unsafe.Pointer)) {
	if c != nil {
		common := atomic.LoadPointer(&c.cells.common)
		if common == nil || int64(n) < 0 || atomic.AddUint64((*uint64)(common), n)%checkEvery < n {
			finish(c, n, common)
		}
	}
}

func (c *Counter) finishAdd(n uint64, common unsafe.Pointer) {
	switch {
	case int64(n) < 0 || c.cells.first == nil:
		abi.CounterAdd(c.c(), n)
	case common != nil:
		c.cells.watchForRivals()
	default:
		if stripe, hint := c.cells.ownStripe(); word(stripe, 0).Add(n)%checkEvery < n {
			hint.followProcessor()
		}
	}
	runtime.KeepAlive(c)
}

// AddFloat adds an amount that may have a fraction, such as a cost. It is kept to 15 decimals, and takes a cgo
// call. NaN, an infinity and a negative amount are counted as refused.
func (c *Counter) AddFloat(amount float64) {
	abi.CounterAddDouble(c.c(), amount)
	runtime.KeepAlive(c)
}

// Remove removes the series and gives its memory back at once, with no wait for the garbage collector. It
// may race with writes, which then show nowhere. It may be repeated, and never removes a successor.
func (c *Counter) Remove() { c.owner().remove() }

// Read gives the whole part of the count, in the scope [Own] or [Subtree].
func (c *Counter) Read(scope Scope) (uint64, error) {
	var read readCall
	var value uint64
	status := abi.CounterRead(c.c(), uint32(scope), &value, read.begin())
	return value, read.end(status, c)
}

// ReadFloat is [Counter.Read] with the fraction.
func (c *Counter) ReadFloat(scope Scope) (float64, error) {
	var read readCall
	var value float64
	status := abi.CounterReadDouble(c.c(), uint32(scope), &value, read.begin())
	return value, read.end(status, c)
}
