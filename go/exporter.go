package schedmetrics

import (
	"runtime"
	"sync"
	"time"

	"schedmetrics/internal/abi"
)

// ExporterOptions configure an exporter. A field left at zero has the default that is given here.
type ExporterOptions struct {
	Token          string        // what every request must carry, as a bearer token or a Basic password: none
	MaxConnections uint64        // beyond which the oldest idle one is closed: 64
	Timeout        time.Duration // how long a client may take to send a request or to read a reply: 10 seconds

	// PEM files, which are read again when they change. With the first two the exporter serves HTTPS.
	TLSCertFile     string // the server's certificate, and then its chain
	TLSKeyFile      string // that certificate's private key
	TLSClientCAFile string // authorities, one of which must have signed each client's certificate: none

	// The names that a request's Host may have, without ports and separated by commas: on loopback with no token
	// only loopback's names, and otherwise any.
	AllowedHosts string

	// Off loopback, tasks' ids, names and notes are served only with a token or a client certificate, or with this.
	PublicIDs bool
}

// An Exporter is an HTTP server for one registry's pages, on threads of the library. It serves, with or
// without a reference to it, until it is closed.
type Exporter struct {
	handle *handle[*abi.Exporter]
}

// serving keeps the handles of open exporters from the garbage collector.
var serving sync.Map

// StartExporter serves the registry's pages at "host:port" or "[IPv6]:port". Port 0 picks a free one, and
// an empty address is 127.0.0.1:9464.
func (r *Registry) StartExporter(address string, options ExporterOptions) (*Exporter, error) {
	var l loan
	defer l.Unpin()
	lent := &abi.ExporterOptions{
		Size:            abi.SizeofExporterOptions,
		Token:           l.text(options.Token),
		MaxConnections:  options.MaxConnections,
		TimeoutNs:       uint64(options.Timeout),
		TlsCertFile:     l.text(options.TLSCertFile),
		TlsKeyFile:      l.text(options.TLSKeyFile),
		TlsClientCaFile: l.text(options.TLSClientCAFile),
		AllowedHosts:    l.text(options.AllowedHosts),
		Flags:           bitIf(options.PublicIDs, abi.EXPORTER_PUBLIC_IDS),
	}
	var c call
	var made *abi.Exporter
	if err := c.end(abi.StartExporter(r.c(), lend(address), lent, &made, c.begin()), r); err != nil {
		return nil, err
	}
	exporter := &Exporter{own(r, made, abi.ExporterFree)}
	serving.Store(exporter.handle, nil)
	return exporter, nil
}

func (e *Exporter) c() *abi.Exporter { return orZero(e).handle.get() }

// Address gives the address that was bound, as "127.0.0.1:9464" or "[::1]:9464".
func (e *Exporter) Address() string {
	if e.c() == nil {
		return ""
	}
	defer runtime.KeepAlive(e)
	return copyText(abi.ExporterAddress(e.c()))
}

// Port gives the port that was bound.
func (e *Exporter) Port() int {
	defer runtime.KeepAlive(e)
	return int(abi.ExporterPort(e.c()))
}

// Close closes the port and the connections, and waits for the exporter's threads. It may be repeated,
// and returns nil.
func (e *Exporter) Close() error {
	abi.ExporterStop(e.c())
	serving.Delete(orZero(e).handle)
	return nil
}
