package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	"schedmetrics"
)

// More cycles than this between two readings are nonsense, and would take long to record.
const mostCycles = 10_000_000

// The core's histograms of its scheduling loop, which hold seconds despite their names.
var (
	operations  = map[string]string{"scheduling_cycle": "scheduling_cycle", "scheduling_latency": "scheduling"}
	cycleSample = regexp.MustCompile(`^yunikorn_scheduler_(scheduling_cycle|scheduling_latency)_milliseconds_(?:sum|bucket\{le="(.+?)"\}) (\S+)`)
)

// A pulse copies the scheduler's own cycles into the registry's latencies, so that the alerts see it stall or slow down.
type pulse struct {
	registry *schedmetrics.Registry
	last     map[string]*cycles // by operation
}

// cycles is a reading of one histogram.
type cycles struct {
	bounds, counts []float64 // of each bucket, with those below it
	seconds        float64
}

func (p *pulse) read(ctx context.Context, from *client) error {
	now := map[string]*cycles{}
	err := from.getText(ctx, "metrics", func(body io.Reader) error {
		return parseCycles(http.MaxBytesReader(nil, io.NopCloser(body), from.maxReplyBytes), now)
	})
	if errors.As(err, &refusal{}) && len(p.last) == 0 {
		return nil // There is no pulse. Only one that stops would read as a stall.
	} else if err != nil {
		return err
	}
	for operation, reading := range now {
		timer, err := p.registry.OpenLatencyTimer(operation)
		if err != nil {
			return err
		}
		if before := p.last[operation]; before != nil {
			reading.since(before).record(timer)
		}
		p.last[operation] = reading
	}
	return nil
}

func parseCycles(page io.Reader, into map[string]*cycles) error {
	lines := bufio.NewScanner(page)
	lines.Buffer(nil, maxValueBytes)
	for lines.Scan() {
		sample := cycleSample.FindSubmatch(lines.Bytes())
		if sample == nil {
			continue
		}
		value, err := strconv.ParseFloat(string(sample[3]), 64)
		if err != nil {
			return err
		}
		operation := operations[string(sample[1])]
		if into[operation] == nil {
			into[operation] = &cycles{}
		}
		reading := into[operation]
		if bound, err := strconv.ParseFloat(string(sample[2]), 64); err == nil {
			reading.bounds, reading.counts = append(reading.bounds, bound), append(reading.counts, value)
		} else {
			reading.seconds = value
		}
	}
	return lines.Err()
}

// since gives what was added after an earlier reading. If that is not a part of this one, the core has restarted.
func (c *cycles) since(before *cycles) *cycles {
	if !slices.Equal(c.bounds, before.bounds) {
		return c
	}
	added := &cycles{bounds: c.bounds, counts: slices.Clone(c.counts), seconds: c.seconds - before.seconds}
	for i := range added.counts {
		if added.counts[i] -= before.counts[i]; added.counts[i] < 0 {
			return c
		}
	}
	return added
}

// record keeps each cycle in its bucket. All are put equally far up their buckets, so that their sum is the core's.
func (c *cycles) record(timer *schedmetrics.Timer) {
	type bucket struct{ lower, upper, count float64 }
	var buckets []bucket
	var lower, below, least, most float64
	for i, upper := range c.bounds {
		if math.IsInf(upper, 1) {
			upper = 10 * lower
		}
		count := c.counts[i] - below
		buckets = append(buckets, bucket{lower, upper, count})
		least, most = least+count*lower, most+count*upper
		lower, below = upper, c.counts[i]
	}
	height := min(max((c.seconds-least)/(most-least), 0.001), 1)
	for _, b := range buckets {
		duration := time.Duration((b.lower + height*(b.upper-b.lower)) * float64(time.Second))
		for range int(min(b.count, mostCycles)) {
			timer.Record(duration)
		}
	}
}
