package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"schedmetrics"
)

// replay gives a registry that has had the events of the log: all of them, if until is zero.
func replay(log io.Reader, view schedmetrics.View, until time.Time) (*schedmetrics.Registry, error) {
	p := &player{tops: map[string]*schedmetrics.Queue{}, dimensions: map[string]schedmetrics.Dimension{}}
	moveClock := func(now time.Time) (err error) {
		if p.Registry == nil {
			p.Registry, err = schedmetrics.NewRegistry(schedmetrics.Options{
				View: view, ManualClock: true, StartTime: now, History: true, Windows: true, QueueHistograms: true, ShowTaskIDs: true,
			})
		} else if err = p.SetTime(now); err != nil {
			err = fmt.Errorf("the time is refused: %w", err)
		}
		return err
	}
	err := readLog(log, until, func(now time.Time, fields []string) error {
		if err := moveClock(now); err != nil {
			return err
		}
		return p.play(fields)
	})
	if err == nil && (p.Registry == nil || !until.IsZero()) {
		err = moveClock(until)
	}
	return p.Registry, err
}

type player struct {
	*schedmetrics.Registry
	// By declared partition, the top that it was last registered with. After a removal that is an orphan.
	tops       map[string]*schedmetrics.Queue
	dimensions map[string]schedmetrics.Dimension
	lastMark   schedmetrics.Mark
}

const (
	many      = math.MaxInt
	sweepForm = " QUEUE task|app [STATE], or TIME sweep TOP node"
)

var events = map[string]struct {
	form        string
	least, most int
	play        func(*player, []string) error
}{
	"task":      {" ID QUEUE STATE [TYPE=AMOUNT ...] [KEY:VALUE ...]", 3, many, (*player).task},
	"app":       {" ID QUEUE STATE [waited:SECONDS] [existing:yes] [listed:yes]", 3, many, (*player).app},
	"set":       {" QUEUE STATE [TYPE=AMOUNT ...]", 2, many, changeSet((*schedmetrics.Queue).SetResources)},
	"add":       {" QUEUE STATE TYPE=AMOUNT ...", 3, many, changeSet((*schedmetrics.Queue).AddResources)},
	"remove":    {" QUEUE", 1, 1, (*player).remove},
	"rename":    {" QUEUE NEW", 2, 2, (*player).rename},
	"node":      {" ID TOP STATE [TYPE=FREE/CAPACITY ...] [also:NAME,NAME]", 3, many, (*player).node},
	"unnode":    {" ID", 1, 1, func(p *player, arguments []string) error { return p.RemoveNode(arguments[0]) }},
	"mark":      {"", 0, 0, (*player).mark},
	"sweep":     {sweepForm, 2, 3, (*player).sweep},
	"leader":    {" 0|1", 1, 1, (*player).leader},
	"status":    {" STATE SOURCE REASON", 3, 3, (*player).status},
	"message":   {" TYPE", 1, 1, func(p *player, arguments []string) error { return p.CountMessage(arguments[0]) }},
	"latency":   {" OPERATION NANOSECONDS", 2, 2, (*player).latency},
	"tick":      {"", 0, 0, func(*player, []string) error { return nil }},
	"state":     {" NAME waiting|holding|paused|ended", 2, 2, (*player).state},
	"cause":     {" NAME eligible|limited", 2, 2, (*player).cause},
	"dimension": {" NAME [rows:N] [waits:yes]", 1, many, (*player).dimension},
	"ignore":    {" TYPE", 1, 1, (*player).ignore},
	"partition": {" NAME", 1, 1, (*player).partition},
	"shape":     {" NAME TYPE=AMOUNT ...", 2, many, (*player).shape},
}

func (p *player) play(fields []string) error {
	if len(fields) == 0 {
		return errors.New("there is a time but no event")
	}
	name, arguments := fields[0], fields[1:]
	event, known := events[name]
	if !known {
		return fmt.Errorf("unknown event %q", name)
	}
	if len(arguments) < event.least || len(arguments) > event.most {
		return fmt.Errorf("expected TIME %s%s", name, event.form)
	}
	if err := event.play(p, arguments); !errors.Is(err, schedmetrics.ErrUnknownID) && !errors.Is(err, schedmetrics.ErrAdjusted) {
		return err
	}
	return nil
}

func (p *player) leader(arguments []string) error {
	leads, err := parseChoice(arguments[0], "0|1", false, true)
	if err != nil {
		return err
	}
	return p.SetLeader(leads)
}

func (p *player) status(arguments []string) error {
	state, _, err := p.FindState(schedmetrics.StateOfTask, arguments[0])
	if err != nil {
		return err
	}
	return p.CountTaskStatus(state, arguments[1], arguments[2])
}

func (p *player) latency(arguments []string) error {
	latency, err := parseNanoseconds(arguments[1])
	if err != nil {
		return err
	}
	return p.RecordLatency(arguments[0], latency)
}
