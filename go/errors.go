package schedmetrics

import (
	"fmt"

	"schedmetrics/internal/abi"
)

// A Status is why the library refused a call. Every such error wraps one, for [errors.Is] and
// [errors.As], and its text names the cause. A refused call changes nothing but the count of refusals.
// The statuses of a [Batch] are 0 for success.
type Status int32

// The statuses. Their numbers are those of the C ABI.
const (
	// ErrNullArgument means that a handle or a function is nil.
	ErrNullArgument Status = abi.NULL_ARGUMENT
	// ErrInvalidArgument means invalid UTF-8, an empty path segment, NaN, an illegal family or the like.
	ErrInvalidArgument Status = abi.INVALID_ARGUMENT
	// ErrNotFound means that there is no such state, resource type, family, page, sample or history.
	ErrNotFound Status = abi.NOT_FOUND
	// ErrUnknownID is the ending of a task or application that is not live. It is often safe to pass over.
	ErrUnknownID Status = abi.UNKNOWN_ID
	// ErrConflict means that the name or the series is taken by something else.
	ErrConflict Status = abi.CONFLICT
	// ErrLimit means that the call would pass one of the [Limits].
	ErrLimit Status = abi.LIMIT
	// ErrGone means that the call needs an answer from a removed queue or a closed registry.
	ErrGone Status = abi.GONE
	// ErrSystem means that the system refused an address or a thread, or that the program lacks the right library.
	ErrSystem Status = abi.SYSTEM
	// ErrStopped means that the caller's writer or visitor failed. The error wraps that failure too.
	ErrStopped Status = abi.STOPPED
	// ErrForked means that this process was forked from one that had used the library.
	ErrForked Status = abi.FORKED
	// ErrInternal is a bug in the library. The host can go on; its metrics may be off.
	ErrInternal Status = abi.INTERNAL
	// ErrAdjusted is no refusal: the report has been applied, but a detail was dropped or it went to another queue.
	ErrAdjusted Status = abi.ADJUSTED
	// ErrDifferent means that the page is not as a test expected.
	ErrDifferent Status = abi.DIFFERENT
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
	ErrAdjusted:        "applied, but for a detail",
	ErrDifferent:       "not as expected",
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
