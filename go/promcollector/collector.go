// Package promcollector shows a registry through client_golang, so that one scrape can also hold the Go
// runtime's series and the host's other collectors.
package promcollector

import (
	"errors"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"schedmetrics"
	"schedmetrics/internal/successor"
)

// New gives a collector of the registry's native or YuniKorn view. It is unchecked, in client_golang's
// terms, since queues bring names that are not known in advance. A closed registry has no series.
func New(registry *schedmetrics.Registry, view schedmetrics.View) prometheus.Collector {
	return &collector{registry, view}
}

type collector struct {
	registry *schedmetrics.Registry
	view     schedmetrics.View
}

func (*collector) Describe(chan<- *prometheus.Desc) {}

func (c *collector) Collect(metrics chan<- prometheus.Metric) {
	var last family
	err := successor.Latest(c.registry).Visit(c.view, func(sample schedmetrics.Sample) error {
		metrics <- last.metric(sample)
		return nil
	})
	if err != nil && !errors.Is(err, schedmetrics.ErrGone) {
		metrics <- prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
	}
}

// A family keeps its description for the samples that follow.
type family struct {
	name       string
	labelNames []string
	desc       *prometheus.Desc
}

func (f *family) metric(sample schedmetrics.Sample) prometheus.Metric {
	names, values := make([]string, len(sample.Labels)), make([]string, len(sample.Labels))
	for i, label := range sample.Labels {
		names[i], values[i] = label.Name, label.Value
	}
	if sample.Name != f.name || !slices.Equal(names, f.labelNames) {
		*f = family{sample.Name, names, prometheus.NewDesc(sample.Name, sample.Help, names, nil)}
	}
	metric, err := constant(f.desc, sample, values)
	if err != nil {
		return prometheus.NewInvalidMetric(f.desc, err)
	}
	return metric
}

func constant(desc *prometheus.Desc, sample schedmetrics.Sample, values []string) (prometheus.Metric, error) {
	switch sample.Kind {
	case schedmetrics.KindCounter:
		return prometheus.NewConstMetric(desc, prometheus.CounterValue, sample.Value, values...)
	case schedmetrics.KindHistogram:
		buckets := make(map[float64]uint64, len(sample.Buckets))
		for _, bucket := range sample.Buckets {
			buckets[bucket.Bound] = bucket.Count
		}
		return prometheus.NewConstHistogram(desc, sample.Count, sample.Value, buckets, values...)
	default:
		return prometheus.NewConstMetric(desc, prometheus.GaugeValue, sample.Value, values...)
	}
}
