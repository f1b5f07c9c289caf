package schedmetrics

import (
	"runtime"

	"schedmetrics/internal/abi"
)

// A Counter is one series of a counter family. Adding to it takes no lock, allocation or cgo call.
type Counter struct {
	cells  cells
	handle *handle[*abi.Counter]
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
	counter := &Counter{}
	if directCells {
		counter.cells = newCells(abi.PrivateCounterCells(made))
	}
	counter.handle = own(r, made, func(made *abi.Counter) { abi.CounterFree(made) })
	return counter, nil
}

func (c *Counter) c() *abi.Counter { return orZero(c).handle.get() }

// Inc adds 1.
func (c *Counter) Inc() { c.Add(1) }

// Add adds n. A number beyond 2^63, as a negative one becomes, is counted as refused.
func (c *Counter) Add(n uint64) {
	if c == nil || c.cells.first == nil || int64(n) < 0 {
		c.addByCall(n)
		return
	}
	seat := mySeat()
	count := word(c.cells.stripe(seat), 0).Add(n)
	runtime.KeepAlive(c)
	if count%checkEvery < n {
		seat.followProcessor()
	}
}

//go:noinline
func (c *Counter) addByCall(n uint64) {
	abi.CounterAdd(c.c(), n)
	runtime.KeepAlive(c)
}

// Read gives the count, in the scope [Own] or [Subtree].
func (c *Counter) Read(scope Scope) (uint64, error) {
	var read call
	var value uint64
	status := abi.CounterRead(c.c(), uint32(scope), &value, read.begin())
	return value, read.end(status, c)
}
