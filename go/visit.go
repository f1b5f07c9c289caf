package schedmetrics

import (
	"strings"
	"unsafe"

	"schedmetrics/internal/abi"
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
	var batch []Sample
	visitBatch := func() error {
		for _, sample := range batch {
			if err := visit(sample); err != nil {
				return err
			}
		}
		batch = batch[:0]
		return nil
	}
	err := r.takeSnapshot(func(relayed *relay, e *abi.Error) int32 {
		texts := textPool{}
		visitor := abi.Keep(abi.SampleFunc(func(sample *abi.Sample) bool {
			batch = append(batch, texts.copySample(sample))
			return len(batch) < samplesPerBatch || relayed.toCaller(visitBatch)
		}))
		defer abi.Drop(visitor)
		return abi.ShimVisit(r.c(), uint32(view), visitor, e)
	})
	if err != nil {
		return err
	}
	if err := visitBatch(); err != nil {
		return stoppedBy(err)
	}
	return nil
}

// Passing from one goroutine to another costs more than a sample does.
const samplesPerBatch = 512

// A textPool copies each text of a snapshot once, however many samples have it.
type textPool map[string]string

func (p textPool) copy(text *abi.Str) string {
	borrowed := unsafe.String(text.Data, text.Len)
	copied, found := p[borrowed]
	if !found {
		copied = strings.Clone(borrowed)
		p[copied] = copied
	}
	return copied
}

func (p textPool) copySample(given *abi.Sample) Sample {
	sample := Sample{
		Kind:    Kind(given.Kind),
		Name:    p.copy(&given.Name),
		Help:    p.copy(&given.Help),
		Unit:    p.copy(&given.Unit),
		Labels:  make([]Label, given.LabelCount),
		Value:   given.Value,
		Count:   given.Count,
		Buckets: make([]Bucket, given.BucketCount),
	}
	for i := range sample.Labels {
		label := &unsafe.Slice(given.Labels, given.LabelCount)[i]
		sample.Labels[i] = Label{p.copy(&label.Name), p.copy(&label.Value)}
	}
	for i := range sample.Buckets {
		bucket := unsafe.Slice(given.Buckets, given.BucketCount)[i]
		sample.Buckets[i] = Bucket{bucket.Bound, bucket.Count}
	}
	return sample
}
