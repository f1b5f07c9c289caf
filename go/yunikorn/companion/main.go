// Schedmetrics-yunikorn serves the metrics and the status page of an unmodified Apache YuniKorn, which it follows
// through the core's REST API and a watch of Kubernetes. See docs/yunikorn.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"runtime/debug"
	"time"

	"schedmetrics"
	"schedmetrics-yunikorn/kube"
	"schedmetrics/companion"
)

const programName = "schedmetrics-yunikorn"

type settings struct {
	core, kubeconfig string
	watch            bool
	sweepInterval    time.Duration
	maxReplyBytes    int64
}

func main() {
	// Most of the heap lives long, so Go's default would keep as much again in garbage.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(30)
	}
	var s settings
	flag.StringVar(&s.core, "yunikorn", "http://127.0.0.1:9080", "the `URL` of YuniKorn's REST server")
	flag.StringVar(&s.kubeconfig, "kubeconfig", "", "watch Kubernetes as this `file` says, and not as the pod's service account")
	flag.BoolVar(&s.watch, "watch", true, "watch Kubernetes' pods and nodes, given a service account or --kubeconfig")
	flag.DurationVar(&s.sweepInterval, "sweep-interval", 10*time.Second, "the least pause between reads of all queues, pods and nodes")
	flag.Int64Var(&s.maxReplyBytes, "max-reply-bytes", 256<<20, "the largest reply that is read")
	companion.Program{
		Name: programName, Source: "YuniKorn",
		PollInterval: time.Second, Timeout: 30 * time.Second, PacesItself: true,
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
		companion.Require(s.watch || s.kubeconfig == "", "--kubeconfig has no use with --watch=false"),
		companion.Require(s.sweepInterval > 0, "--sweep-interval must be above 0"),
		companion.Require(s.maxReplyBytes > 0 && s.maxReplyBytes <= 1<<40, "--max-reply-bytes must be from 1 to 2^40"),
	)
}

func (s *settings) start(ctx context.Context, session companion.Session) (companion.Poll, error) {
	var watch *kube.Watch
	if s.watch {
		var err error
		if watch, err = kube.Start(ctx, s.kubeconfig, programName); errors.Is(err, kube.ErrNoAccount) {
			session.Log.Info("Kubernetes is not watched without a service account or --kubeconfig")
		} else if err != nil {
			return nil, fmt.Errorf("cannot watch Kubernetes: %w", err)
		}
	}
	f, err := newFollower(*s, session, watch)
	return f.poll, err
}
