package companion

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"schedmetrics"
)

const (
	restFactor = 10
	// After ten minutes without a pulse, the alerts take the scheduler for hung.
	longestRest = 4 * time.Minute
	// The library refuses a reason that is over its limit for texts, and an error can quote a whole reply.
	longestReason = 1000
)

// A Poll reads the source once, and reports what it found. An error makes the page stale, with its text as the reason,
// until a poll succeeds. So does a poll that outlasts --timeout, but it is not cut off: it sets its own deadlines.
type Poll func(context.Context) error

// A SourceError is a poll's error that is due to another source than the program's own.
type SourceError struct {
	Source string
	Err    error
}

func (e SourceError) Error() string { return e.Err.Error() }

type loop struct {
	Session
	source      string
	pacesItself bool
	failing     string // the source that the last poll could not read
	duration    *schedmetrics.Gauge
}

func newLoop(program Program, session Session) (*loop, error) {
	// It is no latency timer, since those are the scheduler's own speed and pulse.
	duration, err := session.Registry.DeclareFamily(schedmetrics.FamilyOptions{
		Kind: schedmetrics.KindGauge, Name: "companion_poll_seconds", Help: "How long the companion's last poll took.",
	})
	l := &loop{Session: session, source: program.Source, pacesItself: program.PacesItself, duration: duration.Gauge()}
	return l, errors.Join(err, l.Registry.SetStale(l.source+" has not been read yet"))
}

// run polls until the context ends.
func (l *loop) run(ctx context.Context, poll Poll) {
	for {
		began, markedSlow := time.Now(), make(chan struct{})
		overdue := time.AfterFunc(l.Timeout, func() {
			l.setStale(l.source + " is slow to answer")
			close(markedSlow)
		})
		err := poll(ctx)
		if !overdue.Stop() {
			<-markedSlow
		}
		if ctx.Err() != nil {
			return
		}
		took := time.Since(began)
		l.duration.Set(took.Seconds())
		l.publish(ctx, err)
		select {
		case <-ctx.Done():
			return
		case <-time.After(l.pause(took, err)):
		}
	}
}

func (l *loop) pause(took time.Duration, err error) time.Duration {
	switch {
	case err != nil: // Ten deadlines would leave the page stale long after the source is back.
		return max(l.PollInterval, min(Rest(took), l.Timeout))
	case l.pacesItself:
		return l.PollInterval
	}
	return max(l.PollInterval, Rest(took))
}

// Rest gives the pause after work that took so long, so that a slow source is asked less.
func Rest(took time.Duration) time.Duration { return min(restFactor*took, longestRest) }

// publish shows how a poll ended, and logs an outage once.
func (l *loop) publish(ctx context.Context, err error) {
	if err == nil {
		l.setStale("")
		if l.failing != "" {
			l.Log.Info("reading " + l.failing + " again")
		}
		l.failing = ""
		return
	}
	failure := SourceError{l.source, err}
	errors.As(err, &failure)
	l.setStale(failure.Source + " cannot be read: " + err.Error())
	level := slog.LevelWarn
	if l.failing == failure.Source {
		level = slog.LevelDebug
	}
	l.Log.Log(ctx, level, "cannot read "+failure.Source, "error", err)
	l.failing = failure.Source
}

func (l *loop) setStale(reason string) {
	if err := l.Registry.SetStale(strings.ToValidUTF8(reason[:min(len(reason), longestReason)], "?")); err != nil {
		l.Log.Error("cannot set whether the page is stale", "error", err)
	}
}
