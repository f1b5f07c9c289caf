package promcollector_test

import (
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"schedmetrics"
	"schedmetrics/internal/check"
	"schedmetrics/promcollector"
	"schedmetrics/yunikorn/metrics"
)

func TestTheAdaptersCollectorOutlivesConfigure(t *testing.T) {
	collector := promcollector.New(metrics.Registry(), schedmetrics.ViewYuniKorn)
	check.OK(metrics.Configure(schedmetrics.Options{}))
	check.OK(metrics.Configure(schedmetrics.Options{NoLegacyNames: true}))
	metrics.GetQueueMetrics("root").IncQueueApplicationsRunning()
	check.Equal(t, testutil.CollectAndCount(collector, "yunikorn_queue_app"), 1)
}
