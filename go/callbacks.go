package schedmetrics

// Every way from the library back into Go. No panic may unwind through the library's frames.

// #include "shim.h"
import "C"

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime/cgo"
	"unsafe"
)

const (
	goOn C.int32_t = iota
	stop
)

// isolated runs the host's code for a thread of the library, where there is no caller to take a panic.
// A goroutine of its own contains runtime.Goexit as well.
func isolated(run func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { _ = recover() }()
		run()
	}()
	<-done
}

//export schedmgoRelease
func schedmgoRelease(kept C.uintptr_t) { cgo.Handle(kept).Delete() }

//export schedmgoLog
func schedmgoLog(logger C.uintptr_t, level C.uint32_t, message C.schedm_str_t) {
	severity := slog.LevelWarn
	if level >= C.SCHEDM_LOG_ERROR {
		severity = slog.LevelError
	}
	isolated(func() {
		cgo.Handle(logger).Value().(*slog.Logger).Log(context.Background(), severity, copyText(message))
	})
}

//export schedmgoPull
func schedmgoPull(gauge C.uintptr_t, value *C.double) C.int32_t {
	result := stop
	isolated(func() {
		if pulled, err := cgo.Handle(gauge).Value().(*PullGauge).pull(); err == nil {
			*value, result = C.double(pulled), goOn
		}
	})
	return result
}

// A receiver takes a page or a snapshot on the caller's goroutine. It has the fields that its call needs.
type receiver struct {
	head   func(status int, header http.Header)
	body   io.Writer
	sample func(*C.schedm_sample_t) error

	failure  error
	panicked any
}

// receive makes the call, and raises a panic of the host's code again once the library has returned.
func (to *receiver) receive(r *Registry, run func(C.uintptr_t, *C.schedm_error_t) C.schedm_status_t) error {
	kept := cgo.NewHandle(to)
	defer kept.Delete()
	var c call
	err := c.end(run(C.uintptr_t(kept), &c.error), r)
	if to.panicked != nil {
		panic(to.panicked)
	}
	if to.failure != nil {
		return fmt.Errorf("%w: %w", ErrStopped, to.failure)
	}
	return err
}

func deliver(kept C.uintptr_t, run func(*receiver) error) (result C.int32_t) {
	to := cgo.Handle(kept).Value().(*receiver)
	result = stop
	defer func() { to.panicked = recover() }()
	if to.failure = run(to); to.failure == nil {
		result = goOn
	}
	return result
}

//export schedmgoHead
func schedmgoHead(kept C.uintptr_t, status C.uint32_t, headers *C.schedm_label_t, count C.size_t) C.int32_t {
	return deliver(kept, func(to *receiver) error {
		header := http.Header{}
		for _, field := range unsafe.Slice(headers, count) {
			header.Add(copyText(field.name), copyText(field.value))
		}
		to.head(int(status), header)
		return nil
	})
}

//export schedmgoWrite
func schedmgoWrite(kept C.uintptr_t, data *C.char, size C.size_t) C.int32_t {
	return deliver(kept, func(to *receiver) error {
		_, err := to.body.Write(unsafe.Slice((*byte)(unsafe.Pointer(data)), size))
		return err
	})
}

//export schedmgoSample
func schedmgoSample(kept C.uintptr_t, sample *C.schedm_sample_t) C.int32_t {
	return deliver(kept, func(to *receiver) error { return to.sample(sample) })
}
