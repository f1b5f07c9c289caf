package schedmetrics

// #include "shim.h"
import "C"

import (
	"log/slog"
	"time"
)

// A View is a system whose names and pages a registry offers beside its own.
type View uint32

// The views.
const (
	ViewNative   View = C.SCHEDM_VIEW_NATIVE   // only the library's own names, at /metrics
	ViewYuniKorn View = C.SCHEDM_VIEW_YUNIKORN // /ws/v1/metrics and /ws/v1/history/...
	ViewMesos    View = C.SCHEDM_VIEW_MESOS    // /metrics/snapshot
	ViewYARN     View = C.SCHEDM_VIEW_YARN     // /jmx
)

// Options configure a registry. A field left at zero has the default that is given here.
type Options struct {
	View           View
	Namespace      string // starts every name on the native page: "sched"
	Separator      string // stands between the segments of a queue's path: "."
	ConstantLabels Labels // added to every Prometheus sample; at most 32

	NoRollUp      bool // each queue, and the cluster, shows only its own values
	NoLegacyNames bool // leaves out the families that the view's system has itself dropped

	ManualClock bool      // time stands still, but for [Registry.SetTime]
	StartTime   time.Time // where a manual clock starts: 1970

	History         bool          // samples the history from the start
	HistoryPeriod   time.Duration // a minute
	HistoryCapacity int           // 1,440 records

	Windows bool          // keeps windows of every histogram
	Window  time.Duration // 10 seconds

	PullTimeout time.Duration // how long a page waits for pull gauges: a second
	Limits      Limits
	Logger      *slog.Logger // takes the library's few warnings and errors: nothing is logged
}

// Limits bound a registry's memory. A call that would pass one returns [ErrLimit]. A field left at
// zero has the default that is given here.
type Limits struct {
	Queues        uint64 // ancestors included: 100,000
	Depth         uint64 // segments in a path: 32
	PathBytes     uint64 // 1,024
	ResourceTypes uint64 // 1,024
	Tasks         uint64 // live ones: 10 million
	Apps          uint64 // live ones: 10 million
	Statuses      uint64 // combinations of state, source and reason: 100,000
	Series        uint64 // of instruments: 1 million
	SeriesBytes   uint64 // of those series' cells: 2 GiB
	PullGauges    uint64 // 10,000
	Families      uint64 // the built-in ones included: 10,000
	TextBytes     uint64 // in an id, a name, a label value or a help text: 4,096
}

func (o *Options) lend(l *loan, start C.int64_t) *C.schedm_options_t {
	labels, labelCount := l.labels(o.ConstantLabels)
	return &C.schedm_options_t{
		size: C.sizeof_schedm_options_t,
		flags: bitIf(o.NoRollUp, C.SCHEDM_NO_ROLL_UP) | bitIf(o.ManualClock, C.SCHEDM_MANUAL_CLOCK) |
			bitIf(o.History, C.SCHEDM_HISTORY) | bitIf(o.Windows, C.SCHEDM_WINDOWS) |
			bitIf(o.NoLegacyNames, C.SCHEDM_NO_LEGACY_NAMES),
		view:                 C.schedm_view_t(o.View),
		name_prefix:          l.text(o.Namespace),
		separator:            l.text(o.Separator),
		constant_labels:      labels,
		constant_label_count: labelCount,
		start_time_ns:        start,
		history_period_ns:    C.uint64_t(o.HistoryPeriod),
		history_capacity:     C.uint64_t(o.HistoryCapacity),
		window_ns:            C.uint64_t(o.Window),
		pull_timeout_ns:      C.uint64_t(o.PullTimeout),
		max_queues:           C.uint64_t(o.Limits.Queues),
		max_depth:            C.uint64_t(o.Limits.Depth),
		max_path_bytes:       C.uint64_t(o.Limits.PathBytes),
		max_resource_types:   C.uint64_t(o.Limits.ResourceTypes),
		max_tasks:            C.uint64_t(o.Limits.Tasks),
		max_apps:             C.uint64_t(o.Limits.Apps),
		max_statuses:         C.uint64_t(o.Limits.Statuses),
		max_series:           C.uint64_t(o.Limits.Series),
		max_series_bytes:     C.uint64_t(o.Limits.SeriesBytes),
		max_pull_gauges:      C.uint64_t(o.Limits.PullGauges),
		max_families:         C.uint64_t(o.Limits.Families),
		max_text_bytes:       C.uint64_t(o.Limits.TextBytes),
	}
}
