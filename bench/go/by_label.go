package main

import (
	"fmt"
	"math/rand/v2"
	"os"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"schedmetrics"
)

var labelNames = []string{"user", "result"}

// labelValues name 1,000 series, in no order.
func labelValues() [][2]string {
	var series [1000][2]string
	for i := range series {
		series[i] = [2]string{fmt.Sprint("user", i/10), fmt.Sprint("result", i%10)}
	}
	random := rand.New(rand.NewPCG(1, 1))
	values := make([][2]string, batch)
	for i := range values {
		values[i] = series[random.IntN(len(series))]
	}
	return values
}

func ourByLabel(threads int) {
	registry := must(schedmetrics.NewRegistry(schedmetrics.Options{}))
	options := schedmetrics.FamilyOptions{Kind: schedmetrics.KindCounter, Name: "binds", LabelNames: labelNames}
	family, values := must(registry.DeclareFamily(options)), labelValues()
	fmt.Println(serveCalls(threads, func() {
		for _, pair := range values {
			family.Counter(pair[0], pair[1]).Inc()
		}
	}))
	check(registry.Render(os.Stdout, "/metrics"))
}

func clientByLabel(threads int) {
	registry := prometheus.NewRegistry()
	family, values := promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: "sched_binds_total"}, labelNames), labelValues()
	fmt.Println(serveCalls(threads, func() {
		for _, pair := range values {
			family.WithLabelValues(pair[0], pair[1]).Inc()
		}
	}))
	writePage(os.Stdout, registry)
}
