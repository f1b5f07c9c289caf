// Schedmetrics-yunikorn serves the metrics and the status page of an unmodified Apache YuniKorn, which it follows
// through the core's REST API. See docs/yunikorn.md.
package main

import (
	"context"
	"errors"
	"flag"
	"net/url"
	"time"

	"schedmetrics"
	"schedmetrics/companion"
)

const programName = "schedmetrics-yunikorn"

type settings struct {
	core          string
	sweepInterval time.Duration
	maxReplyBytes int64
}

func main() {
	var s settings
	flag.StringVar(&s.core, "yunikorn", "http://127.0.0.1:9080", "the `URL` of YuniKorn's REST server")
	flag.DurationVar(&s.sweepInterval, "sweep-interval", 10*time.Second, "the least pause between reads of all queues, pods and nodes")
	flag.Int64Var(&s.maxReplyBytes, "max-reply-bytes", 256<<20, "the largest reply that is read")
	companion.Program{
		Name: programName, Source: "YuniKorn",
		PollInterval: time.Second, Timeout: 10 * time.Second, PacesItself: true,
		Options: schedmetrics.Options{
			// The mirror moves the clock to each event's time, so that the lengths of runs do not depend on the polls.
			ManualClock: true, History: true, QueueHistograms: true,
			// YuniKorn limits only a segment, to 64 bytes.
			Limits: schedmetrics.Limits{Depth: 128, PathBytes: 128 * 65},
		},
		Check: s.check,
		Start: s.start,
	}.Main()
}

func (s *settings) check() error {
	core, err := url.Parse(s.core)
	isURL := err == nil && (core.Scheme == "http" || core.Scheme == "https") && core.Host != ""
	return errors.Join(
		companion.Require(isURL, "--yunikorn must be a URL, such as http://127.0.0.1:9080"),
		companion.Require(s.sweepInterval > 0, "--sweep-interval must be above 0"),
		companion.Require(s.maxReplyBytes > 0 && s.maxReplyBytes <= 1<<40, "--max-reply-bytes must be from 1 to 2^40"),
	)
}

func (s *settings) start(_ context.Context, session companion.Session) (companion.Poll, error) {
	f, err := newFollower(*s, session)
	return f.poll, err
}
