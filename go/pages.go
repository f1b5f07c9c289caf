package schedmetrics

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"schedmetrics/internal/abi"
)

// Render streams a page, such as "/metrics", to w. A page that the registry lacks gives [ErrNotFound], and
// one that would pass [Limits.PageBytes] gives [ErrLimit].
func (r *Registry) Render(w io.Writer, target string) error {
	if w == nil {
		return &refusal{ErrNullArgument, "the writer is nil"}
	}
	return r.takeSnapshot(func(relayed *relay, e *abi.Error) int32 {
		page := abi.Keep(abi.PageFuncs{Write: relayed.writeTo(w)})
		defer abi.Drop(page)
		return abi.ShimRender(r.c(), lend(target), page, e)
	})
}

func (r *relay) writeTo(w io.Writer) func([]byte) bool {
	return func(data []byte) bool {
		return r.toCaller(func() error {
			_, err := w.Write(data)
			return err
		})
	}
}

// A reply holds a thread while it is written.
const (
	maxReplies   = 64
	replyTimeout = 10 * time.Second
)

var replies atomic.Int32

// ServeHTTP answers a request as an exporter would, by its whole path: /metrics, /status, /history, and the
// view's pages. It answers 503 beyond [Limits.PageBytes], and beyond 64 replies at once in the process.
// Where the server has no WriteTimeout, a client has 10 seconds to read its reply.
func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	defer replies.Add(-1)
	if replies.Add(1) > maxReplies {
		http.Error(w, "too many scrapes at once", http.StatusServiceUnavailable)
		return
	}
	lent := abi.Request{
		Size:           abi.SizeofRequest,
		Method:         lend(request.Method),
		Target:         lend(request.URL.RequestURI()),
		Accept:         lend(strings.Join(request.Header.Values("Accept"), ",")),
		AcceptEncoding: lend(strings.Join(request.Header.Values("Accept-Encoding"), ",")),
		ScrapeTimeout:  lend(request.Header.Get("X-Prometheus-Scrape-Timeout-Seconds")),
	}
	begun := false
	err := r.takeSnapshot(func(relayed *relay, e *abi.Error) int32 {
		head := func(status int, headers []abi.Label) bool {
			return relayed.toCaller(func() error {
				begun = true
				limitWriteTime(w, request)
				writeHead(w, status, headers)
				return nil
			})
		}
		page := abi.Keep(abi.PageFuncs{Head: head, Write: relayed.writeTo(w)})
		defer abi.Drop(page)
		return abi.ShimRespond(r.c(), &lent, page, e)
	})
	switch {
	case err == nil || errors.Is(err, ErrStopped):
	case begun:
		// This is how net/http is told to break off, so that half a page does not pass for a whole one.
		panic(http.ErrAbortHandler)
	case errors.Is(err, ErrInvalidArgument):
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func limitWriteTime(w http.ResponseWriter, request *http.Request) {
	if server, _ := request.Context().Value(http.ServerContextKey).(*http.Server); server != nil && server.WriteTimeout <= 0 {
		// It fails behind a middleware that hides the connection, which leaves only the cap.
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(replyTimeout))
	}
}

func writeHead(w http.ResponseWriter, status int, headers []abi.Label) {
	for _, header := range headers {
		name, value := copyText(header.Name), copyText(header.Value)
		// A middleware's reasons to vary hold beside ours.
		if strings.EqualFold(name, "Vary") {
			w.Header().Add(name, value)
		} else {
			w.Header().Set(name, value)
		}
	}
	w.WriteHeader(status)
}
