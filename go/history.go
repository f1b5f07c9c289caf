package schedmetrics

// #include "shim.h"
import "C"

import (
	"time"
	"unsafe"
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
	return c.end(C.schedm_start_history(r.c(), C.uint64_t(period), C.uint64_t(capacity), &c.error), r)
}

// StopHistory stops sampling, and keeps the records. It may be repeated.
func (r *Registry) StopHistory() error {
	var c call
	return c.end(C.schedm_stop_history(r.c(), &c.error), r)
}

// AddHistory stores a record with the present time, for a host that samples by itself. If history was
// never started, the error is [ErrNotFound].
func (r *Registry) AddHistory(apps, containers int) error {
	var c call
	return c.end(C.schedm_add_history(r.c(), C.int64_t(apps), C.int64_t(containers), &c.error), r)
}

// ReadHistory gives the records, oldest first. If history was never started, the error is [ErrNotFound].
func (r *Registry) ReadHistory() ([]HistoryRecord, error) {
	var room []C.schedm_history_record_t
	var total C.size_t
	for {
		var c call
		if err := c.end(C.schedm_read_history(r.c(), unsafe.SliceData(room), C.size_t(len(room)), &total, &c.error), r); err != nil {
			return nil, err
		}
		if int(total) <= len(room) {
			break
		}
		// With room to spare, since more records may come meanwhile.
		room = make([]C.schedm_history_record_t, total+total/2)
	}
	records := make([]HistoryRecord, total)
	for i, record := range room[:total] {
		records[i] = HistoryRecord{time.Unix(0, int64(record.time_ns)), int(record.apps), int(record.containers)}
	}
	return records, nil
}
