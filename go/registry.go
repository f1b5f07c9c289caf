package schedmetrics

// #include "shim.h"
import "C"

import (
	"fmt"
	"runtime"
	"runtime/cgo"
	"sync"
	"time"
)

// Version gives the version of the library that is loaded, as in "1.0.0".
func Version() string {
	version := uint32(C.schedm_version())
	return fmt.Sprintf("%d.%d.%d", version/1_000_000, version/1000%1000, version%1000)
}

// A Registry owns a scheduler's metrics. Any number can coexist.
type Registry struct {
	handle  *handle[*C.schedm_registry_t]
	cluster *Queue
	// From a name to its Resource, which never changes.
	resources *sync.Map
}

// NewRegistry makes a registry. The zero Options are the defaults.
func NewRegistry(options Options) (*Registry, error) {
	start, err := unixNanos(options.StartTime)
	if err != nil {
		return nil, err
	}
	var logger cgo.Handle
	if options.Logger != nil {
		logger = cgo.NewHandle(options.Logger)
	}
	var l loan
	defer l.Unpin()
	var c call
	var made *C.schedm_registry_t
	lent := options.lend(&l, start)
	if err := c.end(C.schedmgo_registry_new(lent, C.uintptr_t(logger), &made, &c.error), nil); err != nil {
		return nil, err
	}
	r := &Registry{resources: new(sync.Map)}
	// Freeing joins threads, which the program's one goroutine for cleanups should not wait for.
	r.handle = own(r, made, func(made *C.schedm_registry_t) { go func() { C.schedm_registry_free(made) }() })
	var cluster *C.schedm_queue_t
	if err := c.end(C.schedm_get_cluster(made, &cluster, &c.error), r); err != nil {
		return nil, err
	}
	r.cluster = newQueue(r, cluster)
	return r, nil
}

func (r *Registry) c() *C.schedm_registry_t { return orZero(r).handle.get() }

// Close stops the registry's ticker, releases its callbacks and frees its values. Its handles become
// orphans, and its exporters answer 503. It may be repeated, may race with any use, and returns nil.
func (r *Registry) Close() error {
	C.schedm_registry_close(r.c())
	runtime.KeepAlive(r)
	return nil
}

// Reset clears the ledger, the resource sets, and the counts of tasks, applications, nodes and
// frameworks. Queues and handles stay live. After a failover a scheduler resets, then restores.
func (r *Registry) Reset() error { return r.reset(0) }

// ResetWithCounters is [Registry.Reset], and zeroes the counters and histograms too.
func (r *Registry) ResetWithCounters() error { return r.reset(C.SCHEDM_RESET_COUNTERS) }

func (r *Registry) reset(flags C.uint32_t) error {
	var c call
	return c.end(C.schedm_reset(r.c(), flags, &c.error), r)
}

// SetTime advances a manual clock, and runs the ticks that fell due.
func (r *Registry) SetTime(now time.Time) error {
	nanos, err := unixNanos(now)
	if err != nil {
		return err
	}
	var c call
	return c.end(C.schedm_set_time(r.c(), nanos, &c.error), r)
}
