package schedmetrics

// #include "shim.h"
import "C"

import "runtime"

// A Counter is one series of a counter family. Adding to it takes no lock, allocation or cgo call.
type Counter struct {
	cells  cells
	handle *handle[*C.schedm_counter_t]
}

// OpenCounter opens a series of a counter family.
func (f *Family) OpenCounter(labelValues ...string) (*Counter, error) {
	var made *C.schedm_counter_t
	err := f.open(labelValues, func(s seriesName, e *C.schedm_error_t) C.schedm_status_t {
		return C.schedm_counter_open(s.family, s.queue, s.values, s.count, &made, e)
	})
	return newCounter(f.registry(), made, err)
}

// OpenMessageCounter opens the counter of one type of message.
func (r *Registry) OpenMessageCounter(messageType string) (*Counter, error) {
	var c call
	var made *C.schedm_counter_t
	status := C.schedm_open_message_counter(r.c(), lend(messageType), &made, &c.error)
	return newCounter(r, made, c.end(status, r))
}

func newCounter(r *Registry, made *C.schedm_counter_t, err error) (*Counter, error) {
	if err != nil {
		return nil, err
	}
	counter := &Counter{}
	if directCells {
		counter.cells = newCells(C.schedm_private_counter_cells(made))
	}
	counter.handle = own(r, made, func(made *C.schedm_counter_t) { C.schedm_counter_free(made) })
	return counter, nil
}

func (c *Counter) c() *C.schedm_counter_t { return orZero(c).handle.get() }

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
	C.schedm_counter_add(c.c(), C.uint64_t(n))
	runtime.KeepAlive(c)
}

// Read gives the count, in the scope [Own] or [Subtree].
func (c *Counter) Read(scope Scope) (uint64, error) {
	var read call
	var value C.uint64_t
	status := C.schedm_counter_read(c.c(), C.schedm_scope_t(scope), &value, &read.error)
	return uint64(value), read.end(status, c)
}
