package schedmetrics

// #include "shim.h"
import "C"

import (
	"maps"
	"runtime"
	"slices"
	"time"
	"unsafe"
)

// Labels are label values by name.
type Labels = map[string]string

// lend borrows a string for a call that takes it by value.
func lend(text string) C.schedm_str_t {
	if text == "" {
		return C.schedm_str_t{}
	}
	return C.schedm_str_t{data: (*C.char)(unsafe.Pointer(unsafe.StringData(text))), len: C.size_t(len(text))}
}

func copyText(text C.schedm_str_t) string {
	return C.GoStringN(text.data, C.int(text.len))
}

// A loan pins what a call reaches through an array or a struct, as cgo demands.
type loan struct{ runtime.Pinner }

func (l *loan) text(text string) C.schedm_str_t {
	lent := lend(text)
	l.Pin(lent.data)
	return lent
}

func (l *loan) texts(texts []string) (*C.schedm_str_t, C.size_t) {
	lent := make([]C.schedm_str_t, len(texts))
	for i, text := range texts {
		lent[i] = l.text(text)
	}
	return pinArray(l, lent)
}

func (l *loan) labels(labels Labels) (*C.schedm_label_t, C.size_t) {
	lent := make([]C.schedm_label_t, len(labels))
	for i, name := range slices.Sorted(maps.Keys(labels)) {
		lent[i] = C.schedm_label_t{name: l.text(name), value: l.text(labels[name])}
	}
	return pinArray(l, lent)
}

func pinArray[T any](l *loan, items []T) (*T, C.size_t) {
	if len(items) == 0 {
		return nil, 0
	}
	l.Pin(&items[0])
	return &items[0], C.size_t(len(items))
}

func bitIf(set bool, bit C.uint32_t) C.uint32_t {
	if set {
		return bit
	}
	return 0
}

// unixNanos takes the zero time as the start of 1970.
func unixNanos(t time.Time) (C.int64_t, error) {
	if t.IsZero() {
		return 0, nil
	}
	if !time.Unix(0, t.UnixNano()).Equal(t) {
		return 0, &refusal{ErrInvalidArgument, "the time " + t.String() + " is not between the years 1678 and 2262"}
	}
	return C.int64_t(t.UnixNano()), nil
}
