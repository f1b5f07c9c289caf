// The adapter and a reference get the same seeded calls, and must then give the same scrapes.
package yunikorn

import (
	"bytes"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"schedmetrics"
	"schedmetrics/promcollector"
	"schedmetrics/yunikorn/metrics"
)

var calls = flag.Int("calls", 20_000, "how many calls to compare")

type quantity int64

var (
	queues    = []string{"root", "root.a", "root.a.x", "root.team-b.etl", "9lives", "root.café", "Mixed.\"Case\"", "root.@recovery@"}
	resources = []string{"memory", "vcore", "nvidia.com/gpu", "hugepages-2Mi", "4k"}
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func argumentsFor(method reflect.Method, random *rand.Rand) (arguments []any) {
	if method.Name == "UpdateQueueResourceMetrics" {
		set := map[string]quantity{}
		for range random.IntN(4) {
			set[pick(random, resources...)] = quantity(random.Int64() >> random.IntN(63))
		}
		return []any{pick(random, metrics.QueueGuaranteed, metrics.QueueMax), set}
	}
	// Half of the latencies are on a power of ten, where the buckets' bounds are.
	latency := time.Duration(math.Pow10(3+random.IntN(11))) + time.Duration(random.IntN(2))
	for i := 1; i < method.Type.NumIn(); i++ {
		arguments = append(arguments, map[reflect.Kind]any{
			reflect.String:  pick(random, resources...),
			reflect.Int:     random.IntN(10),
			reflect.Uint64:  random.Uint64N(100),
			reflect.Float64: float64(random.Int64N(1<<36)-1<<30) / 4,
			reflect.Struct:  time.Now().Add(-latency),
		}[method.Type.In(i).Kind()])
	}
	return arguments
}

func invoke(receiver any, method string, arguments []any) int {
	var values []reflect.Value
	for _, argument := range arguments {
		values = append(values, reflect.ValueOf(argument))
	}
	if results := reflect.ValueOf(receiver).MethodByName(method).Call(values); len(results) > 0 {
		return int(results[0].Int())
	}
	return 0
}

// step calls one of the adapter's methods, any of which the reference must understand.
func step(t *testing.T, random *rand.Rand, expected *reference) {
	queue, receiver := "", any(metrics.GetSchedulerMetrics())
	if random.IntN(3) > 0 {
		queue = pick(random, queues...)
		receiver = metrics.GetQueueMetrics(queue)
	}
	method := reflect.TypeOf(receiver).Method(random.IntN(reflect.TypeOf(receiver).NumMethod()))
	// These two would otherwise keep every value small.
	if (method.Name == "Reset" || method.Name == "UnregisterMetrics") && random.IntN(5) > 0 {
		return
	}
	// Setting one type of these and then replacing the set differs on purpose.
	if strings.Contains(method.Name, "GuaranteedResource") || strings.Contains(method.Name, "MaxResource") {
		return
	}
	arguments := argumentsFor(method, random)
	if got, want := invoke(receiver, method.Name, arguments), expected.call(queue, method.Name, arguments); got != want {
		t.Fatalf("%s of %q gave %d, not %d", method.Name, queue, got, want)
	}
}

// flatten gives each sample that is not 0, by its type, name and labels.
func flatten(t *testing.T, families []*dto.MetricFamily) map[string]float64 {
	samples := map[string]float64{}
	for _, family := range families {
		vector, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)
		ok(t, err)
		for _, sample := range vector {
			if sample.Value != 0 {
				samples[family.GetType().String()+" "+sample.Metric.String()] = float64(sample.Value)
			}
		}
	}
	return samples
}

func gather(t *testing.T, from prometheus.Gatherer) map[string]float64 {
	families, err := from.Gather()
	ok(t, err)
	return flatten(t, families)
}

func scrape(t *testing.T) map[string]float64 {
	var page bytes.Buffer
	ok(t, metrics.Registry().Render(&page, "/ws/v1/metrics"))
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(&page)
	ok(t, err)
	return flatten(t, slices.Collect(maps.Values(families)))
}

func compare(t *testing.T, got, want map[string]float64) {
	for _, samples := range []map[string]float64{got, want} {
		for key := range samples {
			// client_golang rounds as it sums.
			rounded := strings.Contains(key, "milliseconds_sum") && math.Abs(got[key]/want[key]-1) < 1e-9
			if got[key] != want[key] && !rounded {
				t.Fatalf("%s is %v, not %v", key, got[key], want[key])
			}
		}
	}
}

func TestTheSameCallsGiveTheSameScrapes(t *testing.T) {
	ok(t, metrics.Configure(schedmetrics.Options{}))
	expected := newReference(t)
	collected := prometheus.NewPedanticRegistry()
	collected.MustRegister(promcollector.New(metrics.Registry(), schedmetrics.ViewYuniKorn))
	unseen := maps.Clone(expected.rows)
	// Time stands still here, so both sides measure the same latencies.
	synctest.Test(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		for call := 1; call <= *calls; call++ {
			step(t, random, expected)
			switch queue := pick(random, queues...); random.IntN(2000) {
			case 0:
				metrics.Reset()
				expected.resetAll()
			case 1, 2, 3, 4:
				metrics.RemoveQueueMetrics(queue)
				expected.remove(queue)
			}
			if call%500 == 0 {
				want := gather(t, expected)
				compare(t, scrape(t), want)
				compare(t, gather(t, collected), want)
				for used := range expected.vectors {
					delete(unseen, used.row)
				}
			}
		}
	})
	if len(unseen) > 0 {
		t.Errorf("no call reached these families: %v", unseen)
	}
}
