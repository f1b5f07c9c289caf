// Package history stands in for github.com/apache/yunikorn-core/pkg/metrics/history.
package history

import (
	"time"

	"schedmetrics/yunikorn/metrics/internal/current"
)

// A MetricsRecord is one sample of the history.
type MetricsRecord struct {
	Timestamp         time.Time
	TotalApplications int
	TotalContainers   int
}

// An InternalMetricsHistory is the registry's history. A process has one at a time.
type InternalMetricsHistory struct {
	limit int
	// The registry keeps the records of an earlier history, up to this time, until they are pushed out.
	after time.Time
}

const maxLimit = 1_000_000

// NewInternalMetricsHistory starts an empty history of limit records, at most a million. It takes the
// place of an earlier one, and stops that one's collector.
func NewInternalMetricsHistory(limit int) *InternalMetricsHistory {
	h := &InternalMetricsHistory{limit: min(max(limit, 0), maxLimit)}
	registry := current.Registry()
	if h.limit > 0 {
		_ = registry.StartHistory(0, h.limit)
	}
	_ = registry.StopHistory()
	if earlier, _ := registry.ReadHistory(); len(earlier) > 0 {
		h.after = earlier[len(earlier)-1].Time
	}
	return h
}

// GetLimit gives the number of records that the history keeps.
func (h *InternalMetricsHistory) GetLimit() int {
	if h == nil {
		return 0
	}
	return h.limit
}

// Store adds a record with the present time.
func (h *InternalMetricsHistory) Store(totalApplications, totalContainers int) {
	if h.GetLimit() > 0 {
		_ = current.Registry().AddHistory(totalApplications, totalContainers)
	}
}

// GetRecords gives GetLimit places, oldest first, with nil in the leading ones that are not yet used.
func (h *InternalMetricsHistory) GetRecords() []*MetricsRecord {
	places := make([]*MetricsRecord, h.GetLimit())
	records, _ := current.Registry().ReadHistory()
	for back := 1; back <= min(len(places), len(records)); back++ {
		if record := records[len(records)-back]; record.Time.After(h.after) {
			places[len(places)-back] = &MetricsRecord{record.Time, record.Apps, record.Containers}
		}
	}
	return places
}
