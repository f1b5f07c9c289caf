package main

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"time"

	"schedmetrics"
	"schedmetrics-yunikorn/kube"
	"schedmetrics/companion"
)

const (
	// For more new applications than this in one batch, a sweep is cheaper than asking for each.
	mostLookups = 200
	// Neither the pause after lookups nor that between readings of the pulse is ever longer.
	longestPause = 10 * time.Second
	// How far the watch may lag behind the scheduler's own, before an ending is counted without it.
	watchLag = 3 * time.Second
	// How far the scheduler may lag behind the watch, and how long it may be away, with no ending lost.
	schedulerLag, longestOutage = 5 * time.Minute, time.Hour
)

// A follower polls the core, and feeds a mirror with events and sweeps in an order that loses and repeats nothing.
type follower struct {
	settings settings
	timeout  time.Duration
	watch    *kube.Watch // nil if there is none
	pulse    pulse
	client   *client
	mirror   *mirror
	log      *slog.Logger

	instance  string // of the core whose events are read
	nextEvent uint64
	joining   bool    // events may be older than what the mirror already has
	noEvents  refusal // why the core gives no events, or zero
	mustSweep bool    // no event is applied without a listing
	denied    bool    // the watch, by Kubernetes

	nextSweep, nextPulse, nextRead time.Time
	lookupTime                     time.Duration // of this poll
	overwhelmed                    bool          // by new applications, so that the next sweep stands for their lookups

	followsEvents, watchesKubernetes *schedmetrics.Gauge
	failures, gaps, restarts         *schedmetrics.Counter
}

func newFollower(settings settings, session companion.Session, watch *kube.Watch) (*follower, error) {
	registry, log := session.Registry, session.Log
	mirror, err := newMirror(registry, log, session.Started)
	if err != nil {
		return nil, err
	}
	f := &follower{settings: settings, timeout: session.Timeout, watch: watch, mirror: mirror, log: log, mustSweep: true}
	f.pulse = pulse{registry, map[string]*cycles{}}
	f.client = newClient(settings.core, session.Timeout, settings.maxReplyBytes, mirror)

	events, eventsErr := registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindGauge, Name: "yunikorn_events_followed",
		Help: "1 while counts come from YuniKorn's events, and 0 while they come from sweeps alone.",
	})
	interruptions, interruptionsErr := registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindCounter, Name: "yunikorn_interruptions", LabelNames: []string{"cause"},
		Help: "Polls that failed, found events missing, or found that YuniKorn had restarted.",
	})
	watched, watchedErr := registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindGauge, Name: "yunikorn_kubernetes_watched",
		Help: "1 while Kubernetes' pods and nodes are watched, and 0 while all comes from YuniKorn's REST API.",
	})
	f.followsEvents, f.watchesKubernetes = events.Gauge(), watched.Gauge()
	f.failures, f.gaps, f.restarts = interruptions.Counter("failure"), interruptions.Counter("gap"), interruptions.Counter("restart")
	return f, errors.Join(eventsErr, interruptionsErr, watchedErr)
}

func (f *follower) poll(ctx context.Context) error {
	// Events wait in the core's ring and bring their own times, so a pause costs nothing but freshness.
	if time.Now().Before(f.nextRead) {
		return nil
	}
	f.lookupTime = 0
	for _, step := range []func(context.Context) error{f.checkWatch, f.catchUp, f.readPulse} {
		if err := step(ctx); err != nil {
			f.failures.Inc()
			f.mustSweep = true
			return err
		}
	}
	f.nextRead = time.Now().Add(min(companion.Rest(f.lookupTime), f.settings.sweepInterval, longestPause))
	return nil
}

// checkWatch fails while Kubernetes is away, so that no event is taken without what the watch would add to it.
func (f *follower) checkWatch(ctx context.Context) error {
	if f.watch == nil {
		return nil
	}
	f.watch.Forget(later(f.mirror.upToDate, time.Now().Add(-longestOutage)).Add(-schedulerLag))
	err := f.watch.Ready(ctx, f.timeout)
	switch denied := errors.Is(err, kube.ErrDenied); {
	case err == nil:
		f.mirror.cluster, f.denied = f.watch, false
		f.watchesKubernetes.Set(1)
	case !denied:
		return companion.SourceError{Source: "Kubernetes", Err: err}
	case !f.denied:
		f.log.Warn("Kubernetes cannot be watched, so all comes from YuniKorn's REST API", "error", err)
		f.mirror.cluster, f.denied = nil, true
		f.watchesKubernetes.Set(0)
	}
	return nil
}

func (f *follower) readPulse(ctx context.Context) error {
	if time.Now().Before(f.nextPulse) {
		return nil
	}
	err := f.pulse.read(ctx, f.client)
	if err == nil {
		f.nextPulse = time.Now().Add(min(f.settings.sweepInterval, longestPause))
	}
	return err
}

func (f *follower) catchUp(ctx context.Context) error {
	if err := f.readEvents(ctx, nil); err != nil {
		return err
	}
	if !f.mustSweep && time.Now().Before(f.nextSweep) {
		return nil
	}
	listed, err := f.client.listing(ctx)
	if err != nil {
		return err
	}
	took := time.Since(listed.began)
	if f.overwhelmed {
		f.lookupTime, f.overwhelmed = f.lookupTime+took, false
	}
	// The events up to now come before the listing is compared, so that each change is counted by its event.
	sweep := f.mirror.beginSweep(listed)
	if err := f.readEvents(ctx, sweep); err != nil {
		return err
	}
	if f.mirror.restarted {
		f.restarts.Inc()
		f.log.Info("YuniKorn has restarted")
	}
	sweep.finish(f.noEvents == (refusal{}))
	if f.noEvents == (refusal{}) {
		f.followsEvents.Set(1)
	} else {
		if !f.joining || f.nextSweep.IsZero() {
			f.log.Warn("YuniKorn gives no events, so only sweeps follow it", "error", f.noEvents)
		}
		f.followsEvents.Set(0)
		f.joining = true
	}
	f.mustSweep, f.nextSweep = false, time.Now().Add(max(f.settings.sweepInterval, companion.Rest(took)))
	f.log.Debug("swept", "applications", len(f.mirror.apps), "pods", len(f.mirror.pods), "listing", took)
	return nil
}

// readEvents applies the events that the core has by now. Outside a sweep, it stops at whatever calls for one.
func (f *follower) readEvents(ctx context.Context, sweep *sweep) error {
	began := time.Now()
	news := newUpdate(f.mirror)
	if sweep != nil {
		news = sweep.update
	}
	waitsForSweep := func() bool { return sweep == nil && f.mustSweep }

	for last, misses := uint64(math.MaxUint64), uint64(0); f.nextEvent <= last; {
		count := eventsPerBatch
		if waitsForSweep() {
			count = 1
		}
		batch, err := f.client.events(ctx, f.nextEvent, count)
		// Events are off only if they are refused alike before and after a listing. Otherwise an outage has begun.
		if refused := (refusal{}); errors.As(err, &refused) && (sweep == nil || refused == f.noEvents) {
			f.setNoEvents(refused)
			f.mirror.advanceTo(began)
			return nil
		} else if err != nil {
			return err
		}
		f.setNoEvents(refusal{})

		if batch.instance != f.instance || f.nextEvent > batch.highest+1 {
			f.mirror.restarted = f.mirror.restarted || f.instance != ""
			f.instance, f.nextEvent, f.joining, f.mustSweep = batch.instance, batch.lowest, true, true
			if sweep != nil {
				return errors.New("it restarted while it was read")
			}
			return nil
		}
		last = min(last, batch.highest)
		if f.nextEvent < batch.lowest {
			if !f.joining && misses == 0 {
				f.gaps.Inc()
				f.log.Warn("events were overwritten before they were read", "missed", batch.lowest-f.nextEvent)
			}
			// A full ring moves on between two requests, so each further try starts deeper in it.
			f.nextEvent, f.mustSweep = batch.lowest+min(misses*1000, batch.highest-batch.lowest), true
			misses++
			continue
		}

		events := batch.events
		if len(events) == 0 && !waitsForSweep() {
			break
		}
		if err := news.noteRequests(events); err != nil {
			return err
		}
		fresh := events
		if f.joining {
			fresh = news.skipHistory(events)
		}
		arrivals := news.undescribedApps(fresh)
		if len(arrivals) > mostLookups && sweep == nil {
			f.mustSweep, f.overwhelmed = true, true
		}
		if waitsForSweep() {
			return nil
		}
		if err := f.lookUp(ctx, arrivals[:min(len(arrivals), mostLookups)], news); err != nil {
			return err
		}
		if released := releasedPods(fresh); len(released) > 0 && f.mirror.cluster != nil {
			f.watch.AwaitEndings(ctx, released, watchLag)
			if err := f.checkWatch(ctx); err != nil {
				return err
			}
		}
		for i := range fresh {
			news.apply(&fresh[i])
		}
		f.nextEvent += uint64(len(events))
	}
	if !waitsForSweep() {
		f.joining = false
		f.mirror.upToDateAt(began)
	}
	return nil
}

func (f *follower) setNoEvents(why refusal) {
	// The sweep also shows whether the core refuses everything.
	f.mustSweep = f.mustSweep || why != f.noEvents
	f.noEvents = why
}

// lookUp asks for what no event tells: an application's partition and user, and its pods' names and ages. The next
// sweep makes up for a miss.
func (f *follower) lookUp(ctx context.Context, ids []string, news *update) error {
	began := time.Now()
	defer func() { f.lookupTime += time.Since(began) }()
	for _, id := range ids {
		news.lookedUp[id] = time.Now()
		for partition := range f.mirror.partitions {
			info, err := f.client.app(ctx, partition, id)
			if err == nil {
				news.describe(partition, info)
				break
			}
			if !errors.As(err, &refusal{}) {
				return err
			}
		}
	}
	return nil
}
