package schedmetrics

import (
	"log/slog"
	"time"

	"schedmetrics/internal/abi"
)

// A View is a system whose names and pages a registry offers beside its own.
type View uint32

// The views.
const (
	ViewNative   View = abi.VIEW_NATIVE   // only the library's own names, at /metrics
	ViewYuniKorn View = abi.VIEW_YUNIKORN // /ws/v1/metrics and /ws/v1/history/...
	ViewMesos    View = abi.VIEW_MESOS    // /metrics/snapshot
	ViewYARN     View = abi.VIEW_YARN     // /jmx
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

	WaitBuckets     []time.Duration // the inclusive upper bounds, rising, of the histograms of waits and runs
	QueueHistograms bool            // queues too show run_seconds and app_wait_seconds, and not only the cluster
	ShowTaskIDs     bool            // the status page may show and look up the ids of tasks
}

// Limits bound a registry's memory. A call that would pass one returns [ErrLimit]. A field left at
// zero has the default that is given here.
type Limits struct {
	// All that the model holds: 2 GiB, or half of the process's cap if that is less. The defaults of SeriesBytes and
	// PageBytes shrink with that cap too.
	ModelBytes uint64

	Queues          uint64 // ancestors included: 100,000
	Depth           uint64 // segments in a path: 32
	PathBytes       uint64 // 1,024
	ResourceTypes   uint64 // 1,024
	Tasks           uint64 // live ones: 10 million
	Apps            uint64 // live ones: 10 million
	Statuses        uint64 // combinations of state, source and reason: 100,000
	Series          uint64 // of instruments: 1 million
	SeriesBytes     uint64 // of those series' cells: 2 GiB
	PullGauges      uint64 // 10,000
	Families        uint64 // the built-in ones included: 10,000
	TextBytes       uint64 // in an id, a name, a label value or a help text: 4,096
	PageBytes       uint64 // that all pages being made or sent hold together: 256 MiB
	Nodes           uint64 // 1 million
	PreemptionPairs uint64 // of a victim's queue and who preempted it; more go to "(other)": 10,000
}

func (o *Options) lend(l *loan, start int64) *abi.Options {
	labels, labelCount := l.labels(o.ConstantLabels)
	waitBuckets, waitBucketCount := l.durations(o.WaitBuckets)
	return &abi.Options{
		Size: abi.SizeofOptions,
		Flags: bitIf(o.NoRollUp, abi.NO_ROLL_UP) | bitIf(o.ManualClock, abi.MANUAL_CLOCK) |
			bitIf(o.History, abi.HISTORY) | bitIf(o.Windows, abi.WINDOWS) |
			bitIf(o.NoLegacyNames, abi.NO_LEGACY_NAMES) | bitIf(o.QueueHistograms, abi.QUEUE_HISTOGRAMS) |
			bitIf(o.ShowTaskIDs, abi.SHOW_TASK_IDS),
		View:               uint32(o.View),
		NamePrefix:         l.text(o.Namespace),
		Separator:          l.text(o.Separator),
		ConstantLabels:     labels,
		ConstantLabelCount: labelCount,
		StartTimeNs:        start,
		HistoryPeriodNs:    uint64(o.HistoryPeriod),
		HistoryCapacity:    uint64(o.HistoryCapacity),
		WindowNs:           uint64(o.Window),
		PullTimeoutNs:      uint64(o.PullTimeout),
		MaxModelBytes:      o.Limits.ModelBytes,
		MaxQueues:          o.Limits.Queues,
		MaxDepth:           o.Limits.Depth,
		MaxPathBytes:       o.Limits.PathBytes,
		MaxResourceTypes:   o.Limits.ResourceTypes,
		MaxTasks:           o.Limits.Tasks,
		MaxApps:            o.Limits.Apps,
		MaxStatuses:        o.Limits.Statuses,
		MaxSeries:          o.Limits.Series,
		MaxSeriesBytes:     o.Limits.SeriesBytes,
		MaxPullGauges:      o.Limits.PullGauges,
		MaxFamilies:        o.Limits.Families,
		MaxTextBytes:       o.Limits.TextBytes,
		MaxPageBytes:       o.Limits.PageBytes,
		MaxNodes:           o.Limits.Nodes,
		MaxPreemptionPairs: o.Limits.PreemptionPairs,
		WaitBuckets:        waitBuckets,
		WaitBucketCount:    waitBucketCount,
	}
}
