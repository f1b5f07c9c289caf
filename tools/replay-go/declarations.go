package main

import (
	"fmt"
	"strings"

	"schedmetrics"
)

func (p *player) state(arguments []string) error {
	phase, err := parseChoice(arguments[1], "waiting|holding|paused|ended",
		schedmetrics.PhaseWaiting, schedmetrics.PhaseHolding, schedmetrics.PhasePaused, schedmetrics.PhaseEnded)
	if err == nil {
		_, err = p.DeclareState(schedmetrics.StateOfTask, arguments[0], phase)
	}
	return err
}

func (p *player) cause(arguments []string) error {
	kind, err := parseChoice(arguments[1], "eligible|limited", schedmetrics.EligibleCause, schedmetrics.LimitedCause)
	if err == nil {
		_, err = p.DeclareCause(arguments[0], kind)
	}
	return err
}

func (p *player) dimension(arguments []string) error {
	options := schedmetrics.DimensionOptions{Name: arguments[0]}
	err := parseKeys(arguments[1:], "not KEY:VALUE", func(key, value string) (err error) {
		switch key {
		case "rows":
			options.Rows, err = parseCount(key, value)
		case "waits":
			options.Waits, err = parseYes(value)
		default:
			err = fmt.Errorf("unknown key %q in dimension", key)
		}
		return err
	})
	if err == nil {
		p.dimensions[options.Name], err = p.DeclareDimension(options)
	}
	return err
}

func (p *player) ignore(arguments []string) error {
	_, err := p.DeclareResource(schedmetrics.ResourceOptions{Name: arguments[0], Ignored: true})
	return err
}

func (p *player) partition(arguments []string) error {
	if strings.Contains(arguments[0], "/") {
		return fmt.Errorf("the partition's name %q has a /", arguments[0])
	}
	_, err := p.registerPartition(arguments[0])
	return err
}

func (p *player) shape(arguments []string) error {
	amounts, err := p.amounts(arguments[1:])
	if err != nil {
		return err
	}
	return p.DeclareShape(arguments[0], amounts...)
}
