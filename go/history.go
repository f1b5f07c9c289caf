package schedmetrics

import (
	"time"
	"unsafe"

	"schedmetrics/internal/abi"
)

// A HistoryRecord is one sample of the history. A value that could not be read is -1.
type HistoryRecord struct {
	Time       time.Time
	Apps       int // the cluster's running applications
	Containers int // the cluster's running containers
}

// StartHistory starts the history, or starts it again with another period (1 ms or more) or capacity (at
// most a million). 0 gives a minute, and 1,440. The first record comes one period from now, and the
// newest records that fit are kept.
func (r *Registry) StartHistory(period time.Duration, capacity int) error {
	var c call
	return c.end(abi.StartHistory(r.c(), uint64(period), uint64(capacity), c.begin()), r)
}

// StopHistory stops sampling, and keeps the records. It may be repeated.
func (r *Registry) StopHistory() error {
	var c call
	return c.end(abi.StopHistory(r.c(), c.begin()), r)
}

// AddHistory stores a record with the present time, for a host that samples by itself. If history was
// never started, the error is [ErrNotFound].
func (r *Registry) AddHistory(apps, containers int) error {
	var c call
	return c.end(abi.AddHistory(r.c(), int64(apps), int64(containers), c.begin()), r)
}

// ReadHistory gives the records, oldest first. If history was never started, the error is [ErrNotFound].
func (r *Registry) ReadHistory() ([]HistoryRecord, error) {
	var buffer []abi.HistoryRecord
	var total int
	for {
		var c readCall
		if err := c.end(abi.ReadHistory(r.c(), unsafe.SliceData(buffer), len(buffer), &total, c.begin()), r); err != nil {
			return nil, err
		}
		if total <= len(buffer) {
			break
		}
		// With space to spare, since more records may come meanwhile.
		buffer = make([]abi.HistoryRecord, total+total/2)
	}
	records := make([]HistoryRecord, total)
	for i, record := range buffer[:total] {
		records[i] = HistoryRecord{time.Unix(0, record.TimeNs), int(record.Apps), int(record.Containers)}
	}
	return records, nil
}
