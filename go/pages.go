package schedmetrics

// #include "shim.h"
import "C"

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// Render streams a page, such as "/metrics", to w. A page that the registry lacks gives [ErrNotFound].
func (r *Registry) Render(w io.Writer, target string) error {
	if w == nil {
		return &refusal{ErrNullArgument, "the writer is nil"}
	}
	to := receiver{body: w}
	return to.receive(r, func(kept C.uintptr_t, e *C.schedm_error_t) C.schedm_status_t {
		return C.schedmgo_render(r.c(), lend(target), kept, e)
	})
}

// A reply holds a thread while it is written, and a Go program that runs out of threads dies.
const (
	maxReplies   = 64
	replyTimeout = 10 * time.Second
)

var replies atomic.Int32

// ServeHTTP answers a request as an exporter would, by its whole path: /metrics, /history, and the view's
// pages. Beyond 64 replies at once in the process it answers 503, and where the server has no
// WriteTimeout, a client has 10 seconds to read its reply.
func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	defer replies.Add(-1)
	if replies.Add(1) > maxReplies {
		http.Error(w, "too many scrapes at once", http.StatusServiceUnavailable)
		return
	}
	server, _ := request.Context().Value(http.ServerContextKey).(*http.Server)
	to := receiver{body: w, head: func(status int, header http.Header) {
		if server != nil && server.WriteTimeout <= 0 {
			// It fails behind a middleware that hides the connection, which leaves only the cap.
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(replyTimeout))
		}
		for name, values := range header {
			w.Header()[name] = values
		}
		w.WriteHeader(status)
	}}
	lent := C.schedm_request_t{
		size:            C.sizeof_schedm_request_t,
		method:          lend(request.Method),
		target:          lend(request.URL.RequestURI()),
		accept:          lend(strings.Join(request.Header.Values("Accept"), ",")),
		accept_encoding: lend(strings.Join(request.Header.Values("Accept-Encoding"), ",")),
	}
	err := to.receive(r, func(kept C.uintptr_t, e *C.schedm_error_t) C.schedm_status_t {
		return C.schedmgo_respond(r.c(), lent, kept, e)
	})
	switch {
	case err == nil || errors.Is(err, ErrStopped):
	case errors.Is(err, ErrInvalidArgument):
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
