package yunikorn

import (
	"encoding/csv"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
)

type row struct {
	kind    string
	labels  []string
	buckets []float64
	cleared bool // by Reset
}

// A reference is YuniKorn's families in client_golang, made from the table of facts. It works out what a
// method does from its name, and shares nothing with the adapter.
type reference struct {
	*prometheus.Registry
	rows    map[string]row // by name without the namespace, in which <Q> or <R> stands for a queue or resource
	vectors map[family]vector
	// By queue, the resource names that its updates have had, in any state.
	remembered map[string]map[string]bool
}

// A family is a row, for one queue or resource.
type family struct{ row, of string }

type vector interface {
	prometheus.Collector
	Reset()
}

func newReference(t *testing.T) *reference {
	file, err := os.Open("../../../../shared/compat/yunikorn.tsv")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs ../shared, which is absent")
	}
	ok(t, err)
	defer file.Close()
	table := csv.NewReader(file)
	table.Comma = '\t'
	lines, err := table.ReadAll()
	ok(t, err)
	r := &reference{prometheus.NewRegistry(), map[string]row{}, map[family]vector{}, map[string]map[string]bool{}}
	for _, line := range lines[1:] {
		parsed := row{kind: line[1], cleared: line[9] == "cleared"}
		parsed.labels = slices.DeleteFunc(strings.Split(line[2], ","), func(l string) bool { return l == "-" || l == "queue" })
		for bound := range strings.SplitSeq(line[5], ",") {
			if number, err := strconv.ParseFloat(bound, 64); err == nil {
				parsed.buckets = append(parsed.buckets, number)
			}
		}
		r.rows[strings.TrimPrefix(line[0], "yunikorn_")] = parsed
	}
	return r
}

var unfit = regexp.MustCompile(`[^A-Za-z0-9_:]`)

func spell(text string) string {
	spelled := unfit.ReplaceAllStringFunc(text, func(letter string) string { return strings.Repeat("_", len(letter)) })
	if strings.ContainsAny(text[:1], "0123456789") {
		return "_" + spelled
	}
	return spelled
}

func (r *reference) vector(f family) vector {
	if r.vectors[f] != nil {
		return r.vectors[f]
	}
	row := r.rows[f.row]
	options := prometheus.Opts{Namespace: "yunikorn", Name: f.row, Help: "-"}
	if strings.HasPrefix(f.row, "queue_") {
		options.ConstLabels = prometheus.Labels{"queue": f.of}
	} else if f.of != "" {
		options.Name = strings.NewReplacer("<Q>", spell(f.of), "<R>", spell(f.of)).Replace(f.row)
	}
	switch row.kind {
	case "gauge":
		r.vectors[f] = prometheus.NewGaugeVec(prometheus.GaugeOpts(options), row.labels)
	case "counter":
		r.vectors[f] = prometheus.NewCounterVec(prometheus.CounterOpts(options), row.labels)
	case "histogram":
		r.vectors[f] = prometheus.NewHistogramVec(
			prometheus.HistogramOpts{Namespace: "yunikorn", Name: f.row, Help: "-", Buckets: row.buckets}, row.labels)
	}
	r.MustRegister(r.vectors[f])
	return r.vectors[f]
}

func (r *reference) gauge(row, of string, labels ...string) prometheus.Gauge {
	return r.vector(family{row, of}).(*prometheus.GaugeVec).WithLabelValues(labels...)
}

func (r *reference) counter(row, of string, labels ...string) prometheus.Counter {
	return r.vector(family{row, of}).(*prometheus.CounterVec).WithLabelValues(labels...)
}

// reset covers one queue, or with no name the scheduler.
func (r *reference) reset(queue string) {
	for f, vector := range r.vectors {
		if f.of == queue && r.rows[f.row].cleared {
			vector.Reset()
		}
	}
	delete(r.remembered, queue)
}

func (r *reference) resetAll() {
	for f := range r.vectors {
		r.reset(f.of)
	}
}

// remove takes yunikorn_queue_app_total too, which YuniKorn keeps.
func (r *reference) remove(queue string) {
	maps.DeleteFunc(r.vectors, func(f family, v vector) bool { return f.of == queue && r.Unregister(v) })
	delete(r.remembered, queue)
}

var (
	words = regexp.MustCompile(`[A-Z][a-z]*`)
	// The words of a method's name that are neither its verb nor a label's value.
	filler = []string{"queue", "total", "applications", "container", "containers", "nodes", "resource", "metrics", "scheduling"}

	latencies = map[string][]string{
		"ObserveSchedulingLatency":    {"scheduling_latency"},
		"ObserveSchedulingCycle":      {"scheduling_cycle"},
		"ObserveAppSortingLatency":    {"node_sorting_latency", "app"},
		"ObserveQueueSortingLatency":  {"node_sorting_latency", "queue"},
		"ObserveTryNodeLatency":       {"trynode_latency"},
		"ObserveTryNodeEvaluation":    {"trynode_evaluation"},
		"ObserveTryPreemptionLatency": {"trypreemption_latency"},
	}
)

// call does what the method does, and gives a getter's value.
func (r *reference) call(queue, method string, arguments []any) int {
	switch latency := latencies[method]; {
	case latency != nil:
		histograms := r.vector(family{row: "scheduler_" + latency[0] + "_milliseconds"}).(*prometheus.HistogramVec)
		histograms.WithLabelValues(latency[1:]...).Observe(time.Since(arguments[0].(time.Time)).Seconds())
	case method == "Reset":
		r.reset(queue)
	case method == "UnregisterMetrics":
		r.remove(queue)
	case method == "SetNodeResourceUsage":
		tenth := arguments[1].(int)
		label := "(" + strconv.Itoa(tenth*10) + "%," + strconv.Itoa(tenth*10+10) + "%]"
		r.gauge("scheduler_<R>_node_usage_total", arguments[0].(string), strings.Replace(label, "(0%", "[0", 1)).Set(arguments[2].(float64))
	case method == "SetQueueMaxRunningAppsMetrics":
		r.resource(queue, "maxRunningApps", "apps", prometheus.Gauge.Set, float64(arguments[0].(uint64)))
	case method == "UpdateQueueResourceMetrics":
		r.update(queue, arguments[0].(string), arguments[1].(map[string]quantity))
	default:
		return r.byName(queue, method, arguments)
	}
	return 0
}

func (r *reference) resource(queue, state, name string, change func(prometheus.Gauge, float64), value float64) {
	change(r.gauge("queue_resource", queue, name, state), value)
	change(r.gauge("<Q>_queue_resource", queue, name, state), value)
}

func (r *reference) update(queue, state string, set map[string]quantity) {
	if r.remembered[queue] == nil {
		r.remembered[queue] = map[string]bool{}
	}
	for name := range set {
		r.remembered[queue][name] = true
	}
	for name := range r.remembered[queue] {
		r.resource(queue, state, name, prometheus.Gauge.Set, float64(set[name]))
	}
}

type adder interface {
	prometheus.Collector
	Add(float64)
}

func (r *reference) byName(queue, method string, arguments []any) int {
	parts := words.FindAllString(method, -1)
	verb := parts[0]
	state := strings.ToLower(parts[1+slices.IndexFunc(parts[1:], func(word string) bool {
		return !slices.Contains(filler, strings.ToLower(word))
	})])
	has := func(word string) bool { return strings.Contains(method, word) }
	var series []adder
	switch {
	case has("Resource"):
		change := map[string]func(prometheus.Gauge, float64){"Set": prometheus.Gauge.Set, "Add": prometheus.Gauge.Add}[verb]
		r.resource(queue, state, arguments[0].(string), change, arguments[1].(float64))
	case queue != "" && has("Container"):
		series = append(series, r.counter("<Q>_queue_container", queue, state))
	case queue != "" && has("Total"):
		series = append(series, r.counter("queue_app_total", queue, state))
	case queue != "":
		series = append(series, r.gauge("queue_app", queue, state), r.gauge("<Q>_queue_app", queue, state))
	case has("Container") || has("Error"):
		series = append(series, r.counter("scheduler_container_allocation_attempt_total", "", strings.TrimSuffix(state, "s")))
	case has("Nodes"):
		series = append(series, r.gauge("scheduler_node", "", state))
	case has("New") || has("Accepted") || has("Rejected"):
		series = append(series, r.counter("scheduler_application_submission_total", "", state))
	default:
		series = append(series, r.gauge("scheduler_application_total", "", state))
	}
	for _, one := range series {
		switch verb {
		case "Get":
			return int(testutil.ToFloat64(one))
		case "Inc":
			one.Add(1)
		case "Dec":
			one.Add(-1)
		case "Add":
			one.Add(float64(arguments[0].(int)))
		}
	}
	return 0
}
