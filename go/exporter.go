package schedmetrics

// #include "shim.h"
import "C"

import (
	"runtime"
	"sync"
	"time"
)

// ExporterOptions configure an exporter. A field left at zero has the default that is given here.
type ExporterOptions struct {
	Token          string        // a bearer token that every request must carry: none
	MaxConnections uint64        // beyond which the oldest idle one is closed: 64
	Timeout        time.Duration // how long a client may take to send a request or to read a reply: 10 seconds
}

// An Exporter is an HTTP server for one registry's pages, on threads of the library. It serves, with or
// without a reference to it, until it is closed.
type Exporter struct {
	handle *handle[*C.schedm_exporter_t]
}

// serving keeps the handles of open exporters from the garbage collector.
var serving sync.Map

// StartExporter serves the registry's pages at "host:port" or "[IPv6]:port". Port 0 picks a free one, and
// an empty address is 127.0.0.1:9464.
func (r *Registry) StartExporter(address string, options ExporterOptions) (*Exporter, error) {
	var l loan
	defer l.Unpin()
	lent := &C.schedm_exporter_options_t{
		size:            C.sizeof_schedm_exporter_options_t,
		token:           l.text(options.Token),
		max_connections: C.uint64_t(options.MaxConnections),
		timeout_ns:      C.uint64_t(options.Timeout),
	}
	var c call
	var made *C.schedm_exporter_t
	if err := c.end(C.schedm_start_exporter(r.c(), lend(address), lent, &made, &c.error), r); err != nil {
		return nil, err
	}
	exporter := &Exporter{own(r, made, func(made *C.schedm_exporter_t) { C.schedm_exporter_free(made) })}
	serving.Store(exporter.handle, nil)
	return exporter, nil
}

func (e *Exporter) c() *C.schedm_exporter_t { return orZero(e).handle.get() }

// Address gives the address that was bound, as "127.0.0.1:9464" or "[::1]:9464".
func (e *Exporter) Address() string {
	if e.c() == nil {
		return ""
	}
	defer runtime.KeepAlive(e)
	return copyText(C.schedm_exporter_address(e.c()))
}

// Port gives the port that was bound.
func (e *Exporter) Port() int {
	defer runtime.KeepAlive(e)
	return int(C.schedm_exporter_port(e.c()))
}

// Close closes the port and the connections, and waits for the exporter's threads. It may be repeated,
// and returns nil.
func (e *Exporter) Close() error {
	C.schedm_exporter_stop(e.c())
	serving.Delete(orZero(e).handle)
	return nil
}
