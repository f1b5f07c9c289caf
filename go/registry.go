package schedmetrics

import (
	"fmt"
	"runtime"
	"sync"
	"time"

	"schedmetrics/internal/abi"
)

// Version gives the version of the library that is loaded, as in "1.0.0", or "0.0.0" if there is none.
func Version() string { return versionText(abi.Version()) }

func versionText(version uint32) string {
	return fmt.Sprintf("%d.%d.%d", version/1_000_000, version/1000%1000, version%1000)
}

// Instruments write straight to the library's memory, so no other version of it will do.
const neededVersion = abi.VERSION_MAJOR*1_000_000 + abi.VERSION_MINOR*1000 + abi.VERSION_PATCH

// A Registry owns a scheduler's metrics. Any number can coexist.
type Registry struct {
	handle  *handle[*abi.Registry]
	cluster *Queue
	// From a name to its Resource, which never changes.
	resources *sync.Map
	// From a familyName to its *declaredFamily.
	families *sync.Map
}

// NewRegistry makes a registry. The zero Options are the defaults. In a program that was built without
// cgo, for a system that the library lacks, or that has loaded another version of the library than this
// module's, the error is [ErrSystem], and the nil registry ignores every call.
func NewRegistry(options Options) (*Registry, error) {
	if cause := abi.WhyUnlinked(); cause != "" {
		return nil, &refusal{ErrSystem, cause}
	}
	if abi.Version() != neededVersion {
		return nil, &refusal{ErrSystem, "this Go module needs version " + versionText(neededVersion) + " of the library, and " + Version() + " is loaded"}
	}
	start, err := unixNanos(options.StartTime)
	if err != nil {
		return nil, err
	}
	var logger uintptr
	if options.Logger != nil {
		logger = abi.Keep(logTo(options.Logger))
	}
	var l loan
	defer l.Unpin()
	var c call
	var made *abi.Registry
	lent := options.lend(&l, start)
	if err := c.end(abi.ShimRegistryNew(lent, logger, &made, c.begin()), nil); err != nil {
		return nil, err
	}
	r := &Registry{resources: new(sync.Map), families: new(sync.Map)}
	// Freeing joins threads, which the program's one goroutine for cleanups should not wait for.
	r.handle = own(r, made, func(made *abi.Registry) { go func() { abi.RegistryFree(made) }() })
	var cluster *abi.Queue
	status := abi.GetCluster(made, &cluster, c.begin())
	if r.cluster, err = newQueue(r, cluster, c.end(status, r)); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Registry) c() *abi.Registry { return orZero(r).handle.get() }

// Close stops the registry's ticker, releases its callbacks and frees its values. Its handles become
// orphans, and its exporters answer 503. It may be repeated, may race with any use, and returns nil.
func (r *Registry) Close() error {
	bulkGate.enter()
	defer bulkGate.leave()
	abi.RegistryClose(r.c())
	runtime.KeepAlive(r)
	return nil
}

// SetStale is for a host that mirrors another process, and has lost sight of it. While the reason is not empty,
// sched_stale is 1, times stand still, pages leave the model's gauges out, and the status page gives the reason.
func (r *Registry) SetStale(reason string) error {
	var c call
	return c.end(abi.SetStale(r.c(), lend(reason), c.begin()), r)
}

// SetTime advances a manual clock, and runs the ticks that fell due.
func (r *Registry) SetTime(now time.Time) error {
	nanos, err := unixNanos(now)
	if err != nil {
		return err
	}
	var c call
	return c.end(abi.SetTime(r.c(), nanos, c.begin()), r)
}
