package schedmetrics

// #include "shim.h"
import "C"

import (
	"bytes"
	"fmt"
	"runtime"
	"unsafe"
)

// A Status is why the library refused a call. Every such error wraps one, for [errors.Is] and
// [errors.As], and its text names the cause. A refused call changes nothing but the count of refusals.
type Status int32

// The statuses. Their numbers are those of the C ABI.
const (
	// ErrNullArgument means that a handle or a function is nil.
	ErrNullArgument Status = C.SCHEDM_NULL_ARGUMENT
	// ErrInvalidArgument means invalid UTF-8, an empty path segment, NaN, an illegal family or the like.
	ErrInvalidArgument Status = C.SCHEDM_INVALID_ARGUMENT
	// ErrNotFound means that there is no such state, resource type, family, page, sample or history.
	ErrNotFound Status = C.SCHEDM_NOT_FOUND
	// ErrUnknownID is the ending of a task or application that is not live. It is often safe to pass over.
	ErrUnknownID Status = C.SCHEDM_UNKNOWN_ID
	// ErrConflict means that the name or the series is taken by something else.
	ErrConflict Status = C.SCHEDM_CONFLICT
	// ErrLimit means that the call would pass one of the [Limits].
	ErrLimit Status = C.SCHEDM_LIMIT
	// ErrGone means that the call needs an answer from a removed queue or a closed registry.
	ErrGone Status = C.SCHEDM_GONE
	// ErrSystem means that the system refused an address or a thread.
	ErrSystem Status = C.SCHEDM_SYSTEM
	// ErrStopped means that the caller's writer or visitor failed. The error wraps that failure too.
	ErrStopped Status = C.SCHEDM_STOPPED
	// ErrForked means that this process was forked from one that had used the library.
	ErrForked Status = C.SCHEDM_FORKED
	// ErrInternal is a bug in the library. The host can go on; its metrics may be off.
	ErrInternal Status = C.SCHEDM_INTERNAL
)

var statusTexts = map[Status]string{
	ErrNullArgument:    "nil argument",
	ErrInvalidArgument: "invalid argument",
	ErrNotFound:        "not found",
	ErrUnknownID:       "unknown id",
	ErrConflict:        "conflict",
	ErrLimit:           "limit reached",
	ErrGone:            "gone",
	ErrSystem:          "refused by the system",
	ErrStopped:         "stopped",
	ErrForked:          "forked child",
	ErrInternal:        "internal error",
}

func (s Status) Error() string {
	if text, known := statusTexts[s]; known {
		return "schedmetrics: " + text
	}
	return fmt.Sprintf("schedmetrics: status %d", int32(s))
}

type refusal struct {
	status Status
	cause  string
}

func (r *refusal) Error() string { return "schedmetrics: " + r.cause }
func (r *refusal) Unwrap() error { return r.status }

// A call is the error buffer of one call into the library.
type call struct{ error C.schedm_error_t }

// end gives the call's error, and keeps the owner of the call's handles alive until then.
func (c *call) end(status C.schedm_status_t, owner any) error {
	runtime.KeepAlive(owner)
	if status == C.SCHEDM_OK {
		return nil
	}
	return c.refusal(Status(status))
}

func (c *call) refusal(status Status) error {
	// C.GoString would move every call's buffer to the heap.
	buffer := unsafe.Slice((*byte)(unsafe.Pointer(&c.error.message)), len(c.error.message))
	cause, _, _ := bytes.Cut(buffer, []byte{0})
	return &refusal{status, string(cause)}
}
