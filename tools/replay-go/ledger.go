package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"schedmetrics"
)

// A target is what the fields QUEUE STATE [TYPE=AMOUNT ...] stand for.
type target struct {
	queue   *schedmetrics.Queue
	state   schedmetrics.State
	amounts []schedmetrics.Amount
}

// resolve registers nothing for an ending, which is counted wherever its task or application was.
func (p *player) resolve(kind schedmetrics.StateKind, queue, stateName string, amounts []string) (target, error) {
	state, phase, err := p.FindState(kind, stateName)
	t := target{queue: p.Cluster(), state: state}
	if err != nil {
		return t, err
	}
	if phase == schedmetrics.PhaseEnded {
		for _, field := range amounts {
			if _, _, err := parseAmount(field); err != nil {
				return t, err
			}
		}
		return t, nil
	}
	if t.amounts, err = p.amounts(amounts); err == nil {
		t.queue, err = p.queue(queue)
	}
	return t, err
}

func (p *player) amounts(fields []string) (amounts []schedmetrics.Amount, _ error) {
	for _, field := range fields {
		name, amount, err := parseAmount(field)
		if err != nil {
			return nil, err
		}
		resource, err := p.RegisterResource(name)
		if err != nil {
			return nil, err
		}
		amounts = append(amounts, schedmetrics.Amount{Resource: resource, Amount: amount})
	}
	return amounts, nil
}

type taskLine struct {
	schedmetrics.Task
	restoredAge *time.Duration
}

func (p *player) task(arguments []string) error {
	amounts, keys := splitFields(arguments[3:])
	t, err := p.resolve(schedmetrics.StateOfTask, arguments[1], arguments[2], amounts)
	if err != nil {
		return err
	}
	line := taskLine{Task: schedmetrics.Task{ID: arguments[0], State: t.state, Resources: t.amounts}}
	err = parseKeys(keys, "neither TYPE=AMOUNT nor KEY:VALUE", func(key, value string) error { return p.taskKey(&line, key, value) })
	switch {
	case err != nil:
		return err
	case line.restoredAge != nil:
		return t.queue.RestoreTask(line.Task, *line.restoredAge)
	default:
		return t.queue.ReportTask(line.Task)
	}
}

// A dimension of one of these names takes the key.
var keysThatYield = []string{"app", "name", "note", "spread", "spared", "listed"}

func (p *player) taskKey(line *taskLine, key, value string) (err error) {
	if dimension, declared := p.dimensions[key]; declared && slices.Contains(keysThatYield, key) {
		line.Dimensions[dimension] = value
		return nil
	}
	switch key {
	case "as":
		line.HeldAs, _, err = p.FindState(schedmetrics.StateOfResources, value)
	case "count":
		line.Count, err = parseCount(key, value)
	case "together":
		line.Together, err = parseYes(value)
	case "from":
		line.From = value
	case "waited":
		line.Waited, err = parseSeconds(key, value)
	case "existing":
		line.Existing, err = parseYes(value)
	case "cause":
		line.Cause, err = p.FindCause(value)
	case "by":
		line.By = value
	case "kept":
		line.Kept, err = parseYes(value)
	case "app":
		line.App = value
	case "name":
		line.Name = value
	case "note":
		line.Note = value
	case "spread":
		line.Spread, err = parseYes(value)
	case "spared":
		line.Spared, err = parseYes(value)
	case "listed":
		line.Mark, err = p.listed(value)
	case "restored":
		line.restoredAge, err = parseSeconds(key, value)
	default:
		var dimension schedmetrics.Dimension
		dimension, err = p.FindDimension(key)
		line.Dimensions[dimension] = value
	}
	return err
}

func (p *player) listed(value string) (schedmetrics.Mark, error) {
	return parseChoice(value, "yes|no", p.lastMark, 0)
}

func (p *player) app(arguments []string) error {
	t, err := p.resolve(schedmetrics.StateOfApp, arguments[1], arguments[2], nil)
	if err != nil {
		return err
	}
	app := schedmetrics.App{ID: arguments[0], State: t.state}
	err = parseKeys(arguments[3:], "not KEY:VALUE in app", func(key, value string) (err error) {
		switch key {
		case "waited":
			app.Waited, err = parseSeconds(key, value)
		case "existing":
			app.Existing, err = parseYes(value)
		case "listed":
			app.Mark, err = p.listed(value)
		default:
			err = fmt.Errorf("unknown key %q in app", key)
		}
		return err
	})
	if err != nil {
		return err
	}
	return t.queue.ReportAppWith(app)
}

func (p *player) mark([]string) (err error) {
	p.lastMark, err = p.Mark()
	return err
}

func (p *player) sweep(arguments []string) error {
	const ofNode = schedmetrics.StateKind(0)
	kind, err := parseChoice(arguments[1], "task|app|node", schedmetrics.StateOfTask, schedmetrics.StateOfApp, ofNode)
	ending := schedmetrics.NoState
	switch {
	case err != nil:
	case kind == ofNode && len(arguments) > 2:
		err = errors.New("expected TIME sweep" + sweepForm)
	case kind == ofNode:
		err = p.checkTop(arguments[0])
	case len(arguments) > 2:
		ending, _, err = p.FindState(kind, arguments[2])
	}
	if err != nil || p.lastMark == 0 {
		return err
	}
	queue, err := p.queue(arguments[0])
	switch {
	case err != nil:
	case kind == schedmetrics.StateOfTask:
		_, err = queue.SweepTasks(p.lastMark, ending)
	case kind == schedmetrics.StateOfApp:
		_, err = queue.SweepApps(p.lastMark, ending)
	default:
		_, err = queue.SweepNodes(p.lastMark)
	}
	return err
}
