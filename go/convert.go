package schedmetrics

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"

	"schedmetrics/internal/abi"
)

// Labels are label values by name.
type Labels = map[string]string

// lend borrows a string for a call that takes it by value.
func lend(text string) abi.Str { return abi.Str{Data: unsafe.StringData(text), Len: len(text)} }

func copyText(text abi.Str) string { return string(unsafe.Slice(text.Data, text.Len)) }

// A loan pins what a call reaches through an array or a struct, as cgo demands.
type loan struct{ runtime.Pinner }

func (l *loan) text(text string) abi.Str {
	lent := lend(text)
	l.Pin(lent.Data)
	return lent
}

func (l *loan) texts(texts []string) (*abi.Str, int) {
	lent := make([]abi.Str, len(texts))
	for i, text := range texts {
		lent[i] = l.text(text)
	}
	return pinArray(l, lent)
}

func cloneAll(texts []string) []string {
	copies := make([]string, len(texts))
	for i, text := range texts {
		copies[i] = strings.Clone(text)
	}
	return copies
}

func (l *loan) labels(labels Labels) (*abi.Label, int) {
	lent := make([]abi.Label, len(labels))
	for i, name := range slices.Sorted(maps.Keys(labels)) {
		lent[i] = abi.Label{Name: l.text(name), Value: l.text(labels[name])}
	}
	return pinArray(l, lent)
}

func pinArray[T any](l *loan, items []T) (*T, int) {
	if len(items) == 0 {
		return nil, 0
	}
	l.Pin(&items[0])
	return &items[0], len(items)
}

func (l *loan) durations(durations []time.Duration) (*uint64, int) {
	first, count := pinArray(l, durations)
	return (*uint64)(unsafe.Pointer(first)), count
}

func bitIf(set bool, bit uint32) uint32 {
	if set {
		return bit
	}
	return 0
}

// unixNanos takes the zero time as the start of 1970.
func unixNanos(t time.Time) (int64, error) {
	if t.IsZero() {
		return 0, nil
	}
	if !time.Unix(0, t.UnixNano()).Equal(t) {
		return 0, &refusal{ErrInvalidArgument, "the time " + t.String() + " is not between the years 1678 and 2262"}
	}
	return t.UnixNano(), nil
}
