package schedmetrics

// #include "shim.h"
import "C"

import (
	"strings"
	"unsafe"
)

// A Sample is one series of a snapshot.
type Sample struct {
	Kind    Kind   // a timer is a KindHistogram here
	Name    string // the family's whole name in the view
	Help    string
	Unit    string
	Labels  []Label
	Value   float64  // a counter's or gauge's value, or a histogram's sum
	Count   uint64   // a histogram's count
	Buckets []Bucket // a histogram's, without the one for infinity
}

// A Label is a label of a sample.
type Label struct{ Name, Value string }

// A Bucket is a bucket of a histogram's sample.
type Bucket struct {
	Bound float64 // the inclusive upper bound, in the unit of the page
	Count uint64  // the recordings up to that bound
}

// Visit takes a snapshot and passes each of its samples to visit, which may keep them, until that returns
// an error. The samples of a family come together. The view is [ViewNative] or the registry's own.
func (r *Registry) Visit(view View, visit func(Sample) error) error {
	if visit == nil {
		return &refusal{ErrNullArgument, "the visit function is nil"}
	}
	texts := textPool{}
	to := receiver{sample: func(sample *C.schedm_sample_t) error { return visit(texts.copySample(sample)) }}
	return to.receive(r, func(kept C.uintptr_t, e *C.schedm_error_t) C.schedm_status_t {
		return C.schedmgo_visit(r.c(), C.schedm_view_t(view), kept, e)
	})
}

// A textPool copies each text of a snapshot once, however many samples have it.
type textPool map[string]string

func (p textPool) copy(text *C.schedm_str_t) string {
	// An empty text or array from the library has an address such as 1, which is fatal on a Go stack.
	if text.len == 0 {
		return ""
	}
	borrowed := unsafe.String((*byte)(unsafe.Pointer(text.data)), text.len)
	copied, found := p[borrowed]
	if !found {
		copied = strings.Clone(borrowed)
		p[copied] = copied
	}
	return copied
}

func (p textPool) copySample(given *C.schedm_sample_t) Sample {
	sample := Sample{
		Kind:    Kind(given.kind),
		Name:    p.copy(&given.name),
		Help:    p.copy(&given.help),
		Unit:    p.copy(&given.unit),
		Labels:  make([]Label, given.label_count),
		Value:   float64(given.value),
		Count:   uint64(given.count),
		Buckets: make([]Bucket, given.bucket_count),
	}
	for i := range sample.Labels {
		label := &unsafe.Slice(given.labels, given.label_count)[i]
		sample.Labels[i] = Label{p.copy(&label.name), p.copy(&label.value)}
	}
	for i := range sample.Buckets {
		bucket := unsafe.Slice(given.buckets, given.bucket_count)[i]
		sample.Buckets[i] = Bucket{float64(bucket.bound), uint64(bucket.count)}
	}
	return sample
}
