package metrics

import (
	"sync"
	"time"

	"schedmetrics/yunikorn/metrics/history"
)

// An InternalMetricsCollector is what YuniKorn keeps of a [HistoryCollector].
type InternalMetricsCollector interface{ Stop() }

// A HistoryCollector stores the running applications and containers in the history, once a period.
type HistoryCollector struct {
	mutex   sync.Mutex
	limit   int
	period  time.Duration
	running bool
}

// NewInternalMetricsCollector makes a collector with a period of a minute. It does not start it.
func NewInternalMetricsCollector(into *history.InternalMetricsHistory) *HistoryCollector {
	return &HistoryCollector{limit: into.GetLimit()}
}

// SetPeriod changes the period, to a millisecond or more. A running collector starts its period again.
func (c *HistoryCollector) SetPeriod(period time.Duration) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.period = max(period, time.Millisecond); c.running {
		c.start()
	}
}

// StartService starts collecting. The first record comes one period from now.
func (c *HistoryCollector) StartService() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.start()
}

func (c *HistoryCollector) start() {
	c.running = c.limit > 0 && Registry().StartHistory(c.period, c.limit) == nil
}

// Stop stops collecting. It may be repeated.
func (c *HistoryCollector) Stop() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.running {
		_ = Registry().StopHistory()
	}
	c.running = false
}
