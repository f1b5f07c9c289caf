// Package companion is the frame of a program that follows a scheduler from outside and serves its metrics: the
// common flags, the log, the exporter and the loop of polls.
package companion

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"schedmetrics"
)

// A Program describes one companion.
type Program struct {
	Name   string // of the executable
	Source string // what it follows, as messages name it: "YuniKorn"

	// The defaults of --poll-interval and --timeout.
	PollInterval, Timeout time.Duration
	// PacesItself is for polls that space out their own heavy work. The pause after one that succeeds does not grow.
	PacesItself bool

	// The registry's options. Logger and ShowTaskIDs are filled in, and StartTime for a manual clock.
	Options schedmetrics.Options
	// Check, if it is set, tells what is wrong with the program's own flags.
	Check func() error
	// Start prepares the polls. An error ends the program, so a source that is away is left for the polls to find.
	Start func(context.Context, Session) (Poll, error)
}

// A Session is what a running program works with.
type Session struct {
	Registry              *schedmetrics.Registry
	Log                   *slog.Logger
	Started               time.Time
	PollInterval, Timeout time.Duration // from the flags
}

// Main adds the common flags to those of [flag.CommandLine], parses them, and serves until SIGINT or SIGTERM.
// It exits with status 2 for a bad flag, and 1 if the program cannot start.
func (p Program) Main() {
	started := time.Now().Round(0)
	settings := p.parseFlags()
	if settings.version {
		fmt.Println(p.Name, schedmetrics.Version())
		return
	}
	err := settings.check()
	if p.Check != nil {
		err = errors.Join(err, p.Check())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	log := settings.logger()
	if err := p.serve(settings, log, started); err != nil {
		log.Error("cannot start", "error", err)
		os.Exit(1)
	}
}

func (p Program) serve(settings settings, log *slog.Logger, started time.Time) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()

	if err := settings.readToken(); err != nil {
		return err
	}
	p.Options.Logger, p.Options.ShowTaskIDs = log, true
	if p.Options.ManualClock {
		p.Options.StartTime = started
	}
	registry, err := schedmetrics.NewRegistry(p.Options)
	if err != nil {
		return err
	}
	defer registry.Close()
	session := Session{registry, log, started, settings.pollInterval, settings.timeout}
	loop, err := newLoop(p, session)
	if err != nil {
		return err
	}
	poll, err := p.Start(ctx, session)
	if err != nil {
		return err
	}
	exporter, err := registry.StartExporter(settings.listen, settings.exporter)
	if err != nil {
		return err
	}
	defer exporter.Close()
	if settings.alsoListen != "" {
		second, err := registry.StartExporter(settings.alsoListen, settings.exporter)
		if err != nil {
			return err
		}
		defer second.Close()
		log.Info("also listening", "listen", second.Address())
	}

	scheme := "http"
	if settings.exporter.TLSCertFile != "" {
		scheme = "https"
	}
	fmt.Printf("listening on %s://%s\n", scheme, exporter.Address())
	log.Info("started", "version", schedmetrics.Version(), "listen", exporter.Address())
	loop.run(ctx, poll)
	log.Info("stopping")
	return nil
}

// Require gives an error with this text, unless the condition holds.
func Require(holds bool, otherwise string) error {
	if holds {
		return nil
	}
	return errors.New(otherwise)
}
