package main

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"time"

	"schedmetrics"
	"schedmetrics/companion"
)

const (
	eventsPerBatch = 10_000
	// For more new applications than this in one batch, a sweep is cheaper than asking for each.
	mostLookups = 200
)

// A follower polls the core, and feeds a mirror with events and sweeps in an order that loses and repeats nothing.
type follower struct {
	settings settings
	client   *client
	mirror   *mirror
	log      *slog.Logger

	instance  string // of the core whose events are read
	nextEvent uint64
	joining   bool    // events may be older than what the mirror already has
	noEvents  refusal // why the core gives no events, or zero
	mustSweep bool    // no event is applied without a listing
	nextSweep time.Time

	followsEvents            *schedmetrics.Gauge
	failures, gaps, restarts *schedmetrics.Counter
}

func newFollower(settings settings, session companion.Session) (*follower, error) {
	registry, log := session.Registry, session.Log
	mirror, err := newMirror(registry, log, session.Started)
	if err != nil {
		return nil, err
	}
	f := &follower{settings: settings, mirror: mirror, log: log, mustSweep: true}
	f.client = newClient(settings.core, session.Timeout, settings.maxReplyBytes)

	events, eventsErr := registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindGauge, Name: "yunikorn_events_followed",
		Help: "1 while counts come from YuniKorn's events, and 0 while they come from sweeps alone.",
	})
	interruptions, interruptionsErr := registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindCounter, Name: "yunikorn_interruptions", LabelNames: []string{"cause"},
		Help: "Polls that failed, found events missing, or found that YuniKorn had restarted.",
	})
	f.followsEvents = events.Gauge()
	f.failures, f.gaps, f.restarts = interruptions.Counter("failure"), interruptions.Counter("gap"), interruptions.Counter("restart")
	return f, errors.Join(eventsErr, interruptionsErr)
}

func (f *follower) poll(ctx context.Context) error {
	err := f.catchUp(ctx)
	if err != nil {
		f.failures.Inc()
		f.mustSweep = true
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
	// The events up to now come before the listing is compared, so that each change is counted by its event.
	sweep := f.mirror.beginSweep(listed)
	if err := f.readEvents(ctx, sweep); err != nil {
		return err
	}
	if f.mirror.restarted {
		f.restarts.Inc()
		f.log.Info("YuniKorn has restarted")
	}
	sweep.finish()
	if f.noEvents == (refusal{}) {
		f.followsEvents.Set(1)
	} else {
		if !f.joining || f.nextSweep.IsZero() {
			f.log.Warn("YuniKorn gives no events, so only sweeps follow it", "error", f.noEvents)
		}
		f.followsEvents.Set(0)
		f.joining = true
	}
	f.mustSweep, f.nextSweep = false, time.Now().Add(max(f.settings.sweepInterval, companion.RestFactor*took))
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

		if batch.InstanceUUID != f.instance || f.nextEvent > batch.HighestID+1 {
			f.mirror.restarted = f.mirror.restarted || f.instance != ""
			f.instance, f.nextEvent, f.joining, f.mustSweep = batch.InstanceUUID, batch.LowestID, true, true
			if sweep != nil {
				return errors.New("it restarted while it was read")
			}
			return nil
		}
		last = min(last, batch.HighestID)
		if f.nextEvent < batch.LowestID {
			if !f.joining && misses == 0 {
				f.gaps.Inc()
				f.log.Warn("events were overwritten before they were read", "missed", batch.LowestID-f.nextEvent)
			}
			// A full ring moves on between two requests, so each further try starts deeper in it.
			f.nextEvent, f.mustSweep = batch.LowestID+min(misses*1000, batch.HighestID-batch.LowestID), true
			misses++
			continue
		}

		// The last id is the highest, so any surplus is at the front and was read before.
		events := batch.EventRecords
		events = events[uint64(len(events))-min(uint64(len(events)), batch.HighestID+1-f.nextEvent):]
		if len(events) == 0 && !waitsForSweep() {
			break
		}
		fresh := events
		if f.joining {
			fresh = news.skipHistory(events)
		}
		arrivals := news.undescribedApps(fresh)
		if f.mustSweep = f.mustSweep || len(arrivals) > mostLookups; waitsForSweep() {
			return nil
		}
		f.lookUp(ctx, arrivals[:min(len(arrivals), mostLookups)], news)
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

// lookUp asks for what no event tells of an application: its partition and its user. The next sweep makes up for a miss.
func (f *follower) lookUp(ctx context.Context, ids []string, news *update) {
	for _, id := range ids {
		for partition := range f.mirror.partitions {
			info, err := f.client.app(ctx, partition, id)
			if err == nil {
				news.describe(partition, &info)
				break
			}
			if !errors.As(err, &refusal{}) {
				return
			}
		}
	}
}
