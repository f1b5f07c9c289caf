package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"schedmetrics"
)

// replay gives a registry that has had every event of the log.
func replay(log io.Reader, view schedmetrics.View) (*schedmetrics.Registry, error) {
	var p player
	start := func(at time.Time) (err error) {
		if p.Registry == nil {
			options := schedmetrics.Options{View: view, ManualClock: true, StartTime: at, History: true, Windows: true}
			p.Registry, err = schedmetrics.NewRegistry(options)
		}
		return err
	}
	err := readLog(log, func(now time.Time, fields []string) error {
		if err := start(now); err != nil {
			return err
		}
		if err := p.SetTime(now); err != nil {
			return fmt.Errorf("the time is refused: %w", err)
		}
		return p.play(fields)
	})
	if err == nil {
		err = start(time.Time{})
	}
	return p.Registry, err
}

type player struct{ *schedmetrics.Registry }

var kinds = map[string]struct {
	form        string
	least, most int
	play        func(player, []string) error
}{
	"task":    {" ID QUEUE STATE [TYPE=AMOUNT ...]", 3, math.MaxInt, player.task},
	"app":     {" ID QUEUE STATE", 3, 3, player.app},
	"set":     {" QUEUE STATE [TYPE=AMOUNT ...]", 2, math.MaxInt, changeSet((*schedmetrics.Queue).SetResources)},
	"add":     {" QUEUE STATE TYPE=AMOUNT ...", 3, math.MaxInt, changeSet((*schedmetrics.Queue).AddResources)},
	"remove":  {" QUEUE", 1, 1, player.remove},
	"status":  {" STATE SOURCE REASON", 3, 3, player.status},
	"message": {" TYPE", 1, 1, func(p player, arguments []string) error { return p.CountMessage(arguments[0]) }},
	"latency": {" OPERATION NANOSECONDS", 2, 2, player.latency},
	"tick":    {"", 0, 0, func(player, []string) error { return nil }},
}

func (p player) play(fields []string) error {
	if len(fields) == 0 {
		return errors.New("there is a time but no event")
	}
	name, arguments := fields[0], fields[1:]
	kind, known := kinds[name]
	if !known {
		return fmt.Errorf("unknown event %q", name)
	}
	if len(arguments) < kind.least || len(arguments) > kind.most {
		return fmt.Errorf("expected TIME %s%s", name, kind.form)
	}
	if err := kind.play(p, arguments); !errors.Is(err, schedmetrics.ErrUnknownID) {
		return err
	}
	return nil
}

// A target is what the fields QUEUE STATE [TYPE=AMOUNT ...] stand for.
type target struct {
	queue   *schedmetrics.Queue
	state   schedmetrics.State
	amounts []schedmetrics.Amount
}

// resolve registers nothing for an ending, which is counted wherever its task or application was.
func (p player) resolve(kind schedmetrics.StateKind, fields []string) (*target, error) {
	state, phase, err := p.FindState(kind, fields[1])
	if err != nil {
		return nil, err
	}
	t := &target{queue: p.Cluster(), state: state}
	live := phase != schedmetrics.PhaseEnded
	for _, field := range fields[2:] {
		name, amount, err := parseAmount(field)
		if err != nil {
			return nil, err
		}
		if live {
			resource, err := p.RegisterResource(name)
			if err != nil {
				return nil, err
			}
			t.amounts = append(t.amounts, schedmetrics.Amount{Resource: resource, Amount: amount})
		}
	}
	if live && fields[0] != "-" {
		t.queue, err = p.RegisterQueue(fields[0])
	}
	return t, err
}

func (p player) task(arguments []string) error {
	t, err := p.resolve(schedmetrics.StateOfTask, arguments[1:])
	if err != nil {
		return err
	}
	return t.queue.ReportTask(schedmetrics.Task{ID: arguments[0], State: t.state, Resources: t.amounts})
}

func (p player) app(arguments []string) error {
	t, err := p.resolve(schedmetrics.StateOfApp, arguments[1:])
	if err != nil {
		return err
	}
	return t.queue.ReportApp(arguments[0], t.state)
}

func changeSet(change func(*schedmetrics.Queue, schedmetrics.State, ...schedmetrics.Amount) error) func(player, []string) error {
	return func(p player, arguments []string) error {
		t, err := p.resolve(schedmetrics.StateOfResources, arguments)
		if err != nil {
			return err
		}
		return change(t.queue, t.state, t.amounts...)
	}
}

func (p player) remove(arguments []string) error {
	if arguments[0] == "-" {
		return errors.New("the cluster cannot be removed")
	}
	return p.RemoveQueue(arguments[0])
}

func (p player) status(arguments []string) error {
	state, _, err := p.FindState(schedmetrics.StateOfTask, arguments[0])
	if err != nil {
		return err
	}
	return p.CountTaskStatus(state, arguments[1], arguments[2])
}

func (p player) latency(arguments []string) error {
	latency, err := parseNanoseconds(arguments[1])
	if err != nil {
		return err
	}
	return p.RecordLatency(arguments[0], latency)
}
