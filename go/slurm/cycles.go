package main

import (
	"context"
	"errors"
	"io"
	"regexp"
	"strconv"
	"time"

	"schedmetrics"
)

// diagnostics are what sdiag says.
type diagnostics struct {
	now            int64 // by the controller's clock, which stamps the jobs
	since          int64 // the counts start again at a restart, and at midnight
	backlog        int64 // of messages that slurmdbd has yet to get
	main, backfill cycles
}

type cycles struct{ total, lastMicroseconds int64 }

var sdiagPattern = regexp.MustCompile(`(?s)sdiag output at [^\n]*\((\d+)\)\nData since [^\n]*\((\d+)\)\n` +
	`.*?DBD Agent queue size: *(\d+)\n` +
	`.*?Main schedule statistics.*?Last cycle: *(\d+)\n.*?Total cycles: *(\d+)\n` +
	`.*?Backfilling stats.*?Total cycles: *(\d+)\n.*?Last cycle: *(\d+)\n`)

func (c client) diagnose(ctx context.Context) (d diagnostics, err error) {
	err = c.run(ctx, []string{"sdiag"}, func(output io.Reader) (err error) {
		d, err = readSdiag(output)
		return err
	})
	return d, err
}

func readSdiag(output io.Reader) (d diagnostics, err error) {
	text, err := io.ReadAll(io.LimitReader(output, 64<<10))
	found := sdiagPattern.FindSubmatch(text)
	if err != nil || found == nil {
		return d, errors.Join(err, errCutShort)
	}
	figures := []*int64{&d.now, &d.since, &d.backlog, &d.main.lastMicroseconds, &d.main.total, &d.backfill.total, &d.backfill.lastMicroseconds}
	for i, figure := range figures {
		if *figure, err = strconv.ParseInt(string(found[i+1]), 10, 64); err != nil {
			break
		}
	}
	return d, err
}

// A pulse records one scheduler's cycles. sdiag times only the last, so that one stands for all since the poll before.
type pulse struct {
	operation    string
	timer        *schedmetrics.Timer // nil until it has run, so that one which is turned off does not read as stalled
	since, total int64
}

func (p *pulse) record(registry *schedmetrics.Registry, since int64, c cycles) (err error) {
	if p.timer == nil && c.total > 0 {
		p.timer, err = registry.OpenLatencyTimer(p.operation)
	}
	fresh := c.total - p.total
	switch {
	case p.since == 0:
		fresh = 0
	case since != p.since || fresh < 0:
		fresh = c.total
	}
	for range fresh {
		p.timer.Record(time.Duration(c.lastMicroseconds) * time.Microsecond)
	}
	p.since, p.total = since, c.total
	return err
}
